package dev.jmhmin.instrument;

import dev.jmhmin.recorder.Feature;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Probes for monitors, sleeps and waits. The JVM does these itself, so callers are probed. */
final class WaitProbes {
  private WaitProbes() {}

  /** Whether the method needed any. */
  static boolean insert(ClassNode owner, MethodNode method) {
    int size = method.instructions.size();
    for (AbstractInsnNode node : method.instructions.toArray()) {
      if (node.getOpcode() == Opcodes.MONITORENTER) {
        method.instructions.insertBefore(node, Probe.feature("use", Feature.LOCKS));
      } else if (node instanceof MethodInsnNode && isSleep(owner, (MethodInsnNode) node)) {
        method.instructions.insertBefore(node, Probe.call("Threads", "sleeps"));
      } else if (node instanceof MethodInsnNode && isWait((MethodInsnNode) node)) {
        method.instructions.insertBefore(node, Probe.feature("use", Feature.WAITS));
      }
    }
    if (size > 0 && (method.access & Opcodes.ACC_SYNCHRONIZED) != 0) {
      method.instructions.insert(Probe.feature("use", Feature.LOCKS));
    }
    return method.instructions.size() > size;
  }

  private static boolean isSleep(ClassNode caller, MethodInsnNode call) {
    String owner = call.owner.equals(caller.name) ? caller.superName : call.owner;
    return call.name.equals("sleep")
        && (owner.equals("java/lang/Thread") || owner.equals("java/util/concurrent/TimeUnit"));
  }

  private static boolean isWait(MethodInsnNode call) {
    return call.name.equals("wait") && call.desc.matches("\\((JI?)?\\)V");
  }
}
