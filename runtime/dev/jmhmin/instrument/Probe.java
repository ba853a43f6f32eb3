package dev.jmhmin.instrument;

import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;

/** Bytecode that calls the recorder. */
final class Probe {
  private Probe() {}

  /** Passes constants, each an int or a String, to a static method. */
  static InsnList call(String recorderClass, String method, Object... constants) {
    InsnList code = new InsnList();
    StringBuilder parameters = new StringBuilder();
    for (Object constant : constants) {
      code.add(new LdcInsnNode(constant));
      parameters.append(constant instanceof String ? "Ljava/lang/String;" : "I");
    }
    code.add(invoke(recorderClass, method, "(" + parameters + ")V"));
    return code;
  }

  static MethodInsnNode invoke(String recorderClass, String method, String descriptor) {
    return new MethodInsnNode(
        Opcodes.INVOKESTATIC, "dev/jmhmin/recorder/" + recorderClass, method, descriptor, false);
  }
}
