package dev.jmhmin.instrument;

import dev.jmhmin.recorder.Recorder;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.HashMap;
import java.util.Map;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Probes inside the JDK, where every way of starting or employing a thread passes. */
final class JdkProbes implements ClassFileTransformer {
  /** For each class, a pattern of the methods to probe. */
  private static final Map<String, String> METHODS = new HashMap<>();

  static {
    METHODS.put("java/lang/Thread", "start");
    METHODS.put("java/lang/VirtualThread", "start");
    METHODS.put("java/util/Timer", "sched");
    METHODS.put("java/util/concurrent/ThreadPoolExecutor", "execute");
    METHODS.put("java/util/concurrent/ScheduledThreadPoolExecutor", "delayedExecute");
    METHODS.put("java/util/concurrent/ForkJoinTask", "fork");
    METHODS.put("java/util/concurrent/ForkJoinPool", "execute|submit|invoke");
    METHODS.put("java/util/concurrent/locks/LockSupport", "unpark");
  }

  static void install(Instrumentation instrumentation) throws UnmodifiableClassException {

    instrumentation.addTransformer(new JdkProbes(), true);
    // This loads ASM, and with it more of the classes that the loop must find.
    instrumentation.retransformClasses(Thread.class);
    for (Class<?> loaded : instrumentation.getAllLoadedClasses()) {
      if (loaded != Thread.class && METHODS.containsKey(loaded.getName().replace('.', '/'))) {
        instrumentation.retransformClasses(loaded);
      }
    }
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
    String methods = METHODS.get(name);
    if (methods == null) {
      return null;
    }
    try {
      ClassNode node = new ClassNode();
      new ClassReader(bytes).accept(node, 0);
      for (MethodNode method : node.methods) {
        if (method.name.matches(methods) && method.instructions.size() > 0) {
          method.instructions.insert(
              method.name.equals("start") ? starts() : Probe.call("Threads", "handsOver"));
        }
      }
      ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
      node.accept(writer);
      return writer.toByteArray();
    } catch (RuntimeException e) {
      Recorder.PROBLEMS.add("threads go unnoticed, since this JDK is too new to instrument: " + e);
      return null;
    }
  }

  private static InsnList starts() {
    InsnList code = new InsnList();
    code.add(new VarInsnNode(Opcodes.ALOAD, 0));
    code.add(Probe.invoke("Threads", "starts", "(Ljava/lang/Thread;)V"));
    return code;
  }
}
