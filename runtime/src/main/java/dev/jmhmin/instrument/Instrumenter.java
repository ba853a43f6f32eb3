package dev.jmhmin.instrument;

import dev.jmhmin.recorder.CallRecorder;
import dev.jmhmin.recorder.FeatureCounter;
import dev.jmhmin.recorder.Recorder;
import dev.jmhmin.worker.SymbolTable;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodNode;

/** Puts probes into classes as they load. No probe adds a member or a branch. */
public final class Instrumenter implements ClassFileTransformer {
  private static final String[] SKIPPED_PACKAGES = {
    "org/junit/", "junit/", "org/testng/", "org/openjdk/jmh/", "dev/jmhmin/", "jdk/", "sun/"
  };

  private final SymbolTable symbols;

  Instrumenter(SymbolTable symbols) {
    this.symbols = symbols;
  }

  /** Registers all transformers with the JVM. The agent calls this by reflection. */
  public static void install(Instrumentation instrumentation)
      throws IOException, UnmodifiableClassException {
    LoaderDelegation.install(instrumentation);
    JdkProbes.install(instrumentation);
    UserFeatureProbes.install(instrumentation);
    instrumentation.addTransformer(new Instrumenter(new SymbolTable()));
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
    if (name == null || loader == null || loader == getClass().getClassLoader()) {
      return null;
    }
    Integer type = symbols.number(name.replace('/', '.'));
    if (type == null) {
      return FeatureCounter.ENABLED ? instrumentLibrary(name, bytes) : null;
    }
    try {
      Map<String, Integer> overflows = new HashMap<>();
      while (true) {
        try {
          return instrument(bytes, type, overflows);
        } catch (MethodTooLargeException e) {
          if (overflows.merge(e.getMethodName() + e.getDescriptor(), 1, Integer::sum) > 3) {
            throw e;
          }
        }
      }
    } catch (RuntimeException e) {
      Recorder.UNTRACED.put(name.replace('/', '.'), e.toString());
      Recorder.PROBLEMS.add(name.replace('/', '.') + " is not traced: " + e);
      return null;
    }
  }

  /**
   * Instruments one of the project's classes. A method that has grown too large loses its coverage
   * probes first, then those that count instructions, and then all.
   */
  private byte[] instrument(byte[] bytes, int type, Map<String, Integer> overflows) {
    ClassNode node = Probe.read(bytes);
    for (MethodNode method : node.methods) {
      if (method.instructions.size() == 0) {
        continue;
      }
      String signature = method.name + method.desc;
      Integer number = symbols.number(node.name.replace('/', '.') + "#" + signature);
      int overflowed = overflows.getOrDefault(signature, 0);
      if (overflowed > 2) {
        String id = node.name.replace('/', '.') + "#" + signature;
        Recorder.UNTRACED.put(id, "it is too large for probes");
        Recorder.PROBLEMS.add(id + " is not traced, since it is too large for probes");
        continue;
      }
      InsnList prologue = MockPrologue.detach(method);
      AbstractInsnNode[] original = method.instructions.toArray();
      if (number != null && overflowed < 2) {
        TightLoops loops = new TightLoops(method, number, overflowed == 0);
        CountProbes.countInstructions(method, number, loops);
        if (overflowed == 0 && FeatureCounter.ENABLED) {
          CoverageProbes.insert(method, original, number, loops);
        }
        loops.finish(node);
      } else if (symbols.isTestClass(type) && overflowed == 0) {
        allowAnEarlyStop(method);
      }
      if (overflowed < 2) {
        CountProbes.recordStaticReads(node, method, symbols);
        WaitProbes.insert(node, method);
      }
      if (number != null && CallRecorder.ENABLED) {
        CallProbes.insert(node, method, number, symbols);
      }
      CountProbes.countCall(method, number, type);
      if (method.name.equals("<clinit>")) {
        EntryExitProbes.initialiser(node, method, type);
      } else if (symbols.isTestClass(type)) {
        EntryExitProbes.testCode(node, method);
      }
      method.instructions.insert(prologue);
    }
    return Probe.write(node);
  }

  /** Puts a probe at the end of each loop in test code, where a failure would be usual too. */
  private static void allowAnEarlyStop(MethodNode method) {
    Set<AbstractInsnNode> passed = new HashSet<>();
    for (AbstractInsnNode node : method.instructions.toArray()) {
      if (node instanceof LabelNode) {
        passed.add(node);
      } else if (node instanceof JumpInsnNode && passed.contains(((JumpInsnNode) node).label)) {
        method.instructions.insertBefore(node, Probe.call("EarlyStop", "atEndOfLoop"));
      }
    }
  }

  private static byte[] instrumentLibrary(String name, byte[] bytes) {
    for (String prefix : SKIPPED_PACKAGES) {
      if (name.startsWith(prefix)) {
        return null;
      }
    }
    try {
      ClassNode node = Probe.read(bytes);
      boolean changed = false;
      for (MethodNode method : node.methods) {
        changed |= WaitProbes.insert(node, method);
      }
      return changed ? Probe.write(node) : null;
    } catch (RuntimeException e) {
      Recorder.PROBLEMS.add(
          "locks and sleeps go unnoticed in " + name.replace('/', '.') + ": " + e);
      return null;
    }
  }
}
