package dev.jmhmin.instrument;

import dev.jmhmin.recorder.Recorder;
import dev.jmhmin.worker.Symbols;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodNode;

/** Puts probes into the project's classes as they load. No probe adds a member or a branch. */
public final class Instrumenter implements ClassFileTransformer {
  private final Symbols symbols;

  private Instrumenter(Symbols symbols) {
    this.symbols = symbols;
  }

  public static void install(Instrumentation instrumentation)
      throws IOException, UnmodifiableClassException {
    JdkProbes.install(instrumentation);
    instrumentation.addTransformer(new Instrumenter(new Symbols()));
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
    Integer type = name == null || loader == null ? null : symbols.number(name.replace('/', '.'));
    if (type == null) {
      return null;
    }
    try {
      Set<String> tooLarge = new HashSet<>();
      while (true) {
        try {
          return instrument(bytes, type, tooLarge);
        } catch (MethodTooLargeException e) {
          if (!tooLarge.add(e.getMethodName() + e.getDescriptor())) {
            throw e;
          }
        }
      }
    } catch (RuntimeException e) {
      Recorder.PROBLEMS.add(name.replace('/', '.') + " is not traced: " + e);
      return null;
    }
  }

  private byte[] instrument(byte[] bytes, int type, Set<String> tooLarge) {
    ClassNode node = new ClassNode();
    new ClassReader(bytes).accept(node, 0);
    for (MethodNode method : node.methods) {
      if (method.instructions.size() == 0) {
        continue;
      }
      String signature = method.name + method.desc;
      Integer number = symbols.number(node.name.replace('/', '.') + "#" + signature);
      if (!tooLarge.contains(signature)) {
        if (number != null) {
          CountProbes.blocks(method, number);
        }
        CountProbes.uses(node, method, symbols);
      }
      CountProbes.entry(method, number, type);
      if (method.name.equals("<clinit>")) {
        SpanProbes.initialiser(node, method, type);
      } else if (symbols.isTestClass(type)) {
        SpanProbes.testCode(node, method);
      }
    }
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    node.accept(writer);
    return writer.toByteArray();
  }
}
