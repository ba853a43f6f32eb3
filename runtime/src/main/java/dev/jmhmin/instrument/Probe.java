package dev.jmhmin.instrument;

import dev.jmhmin.recorder.Feature;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.ClassWriter;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/** Reads and writes class files, and builds the bytecode that calls the recorder. */
final class Probe {
  static final String OBJECT = "Ljava/lang/Object;";

  private Probe() {}

  /** Reads the lines of the file that a system property names. */
  static Set<String> readNames(String property) throws IOException {
    return new HashSet<>(Files.readAllLines(Paths.get(System.getProperty(property))));
  }

  /** Reads a class with its stack frames expanded, so that probes can add to them. */
  static ClassNode read(byte[] bytes) {
    ClassNode node = new ClassNode();
    new ClassReader(bytes).accept(node, ClassReader.EXPAND_FRAMES);
    return node;
  }

  static byte[] write(ClassNode node) {
    ClassWriter writer = new ClassWriter(ClassWriter.COMPUTE_MAXS);
    node.accept(writer);
    return writer.toByteArray();
  }

  /** Adds variables of these types to the locals of a stack frame, starting at this slot. */
  static void addLocals(List<Object> locals, int firstSlot, Object... types) {
    int slots = 0;
    for (Object type : locals) {
      slots += Opcodes.LONG.equals(type) || Opcodes.DOUBLE.equals(type) ? 2 : 1;
    }
    locals.addAll(Collections.nCopies(firstSlot - slots, Opcodes.TOP));
    Collections.addAll(locals, types);
  }

  static boolean isReturn(AbstractInsnNode node) {
    return node.getOpcode() >= Opcodes.IRETURN && node.getOpcode() <= Opcodes.RETURN;
  }

  /** Puts a probe where the code that starts with this instruction always passes it. */
  static void atStart(MethodNode method, AbstractInsnNode first, InsnList probe) {
    if (first.getOpcode() == Opcodes.NEW) {
      // Stack frames name a new object by the label that stands right before this instruction.
      method.instructions.insert(first, probe);
    } else {
      method.instructions.insertBefore(first, probe);
    }
  }

  /** Returns code that passes a feature to the named method of the feature counter. */
  static InsnList feature(String method, Feature feature) {
    return call("FeatureCounter", method, feature.ordinal());
  }

  /**
   * Returns code that passes constants, each an int or a String, to a static method of a class in
   * the recorder's package.
   */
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
