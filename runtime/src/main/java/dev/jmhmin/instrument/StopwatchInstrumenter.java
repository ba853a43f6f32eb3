package dev.jmhmin.instrument;

import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Puts a probe at both ends of each method that is to be timed, and leaves all else alone. */
public final class StopwatchInstrumenter implements ClassFileTransformer {
  private final Set<String> methods;
  private final Set<String> classes = new HashSet<>();

  StopwatchInstrumenter(Set<String> methods) {
    this.methods = methods;
    for (String method : methods) {
      classes.add(method.substring(0, method.indexOf('#')).replace('.', '/'));
    }
  }

  /** Registers the transformer with the JVM. The agent calls this by reflection. */
  public static void install(Instrumentation instrumentation) throws IOException {
    StopwatchInstrumenter instrumenter = new StopwatchInstrumenter(Probe.readNames("jmhmin.timed"));
    // Loading ASM must not count towards the first call of a timed method.
    instrumenter.instrument(new ClassReader("java.util.ArrayList"));
    instrumentation.addTransformer(instrumenter);
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
    return classes.contains(name) ? instrument(new ClassReader(bytes)) : null;
  }

  byte[] instrument(ClassReader reader) {
    ClassNode owner = new ClassNode();
    reader.accept(owner, ClassReader.EXPAND_FRAMES);
    for (MethodNode method : owner.methods) {
      String id = owner.name.replace('/', '.').concat("#").concat(method.name).concat(method.desc);
      if (methods.contains(id) && method.instructions.size() > 0) {
        EntryExitProbes.surround(owner, method, probe("enter"), () -> probe("exit"));
        if (method.name.equals("<init>")) {
          exitOnThrowAfterSuper(owner, method);
        }
      }
    }
    return Probe.write(owner);
  }

  private static void exitOnThrowAfterSuper(ClassNode owner, MethodNode constructor) {
    int unconstructed = 0;
    for (AbstractInsnNode node : constructor.instructions.toArray()) {
      if (node.getOpcode() == Opcodes.NEW) {
        unconstructed++;
      } else if (node.getOpcode() == Opcodes.INVOKESPECIAL
          && ((MethodInsnNode) node).name.equals("<init>")
          && unconstructed-- == 0) {
        LabelNode start = new LabelNode();
        LabelNode end = new LabelNode();
        constructor.instructions.insert(node, start);
        constructor.instructions.add(end);
        EntryExitProbes.onThrow(owner, constructor, start, end, probe("exit"));
        return;
      }
    }
  }

  private static InsnList probe(String name) {
    InsnList code = new InsnList();
    code.add(
        new MethodInsnNode(Opcodes.INVOKESTATIC, "dev/jmhmin/cost/Stopwatch", name, "()V", false));
    return code;
  }
}
