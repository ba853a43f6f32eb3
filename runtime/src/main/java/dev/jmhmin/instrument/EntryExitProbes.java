package dev.jmhmin.instrument;

import java.lang.invoke.MethodType;
import java.util.List;
import java.util.function.Supplier;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.AnnotationNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Inserts probes at both ends of static initialisers, and of the methods that an engine may call.
 */
final class EntryExitProbes {
  private EntryExitProbes() {}

  static void initialiser(ClassNode owner, MethodNode method, int type) {
    Supplier<InsnList> exit = () -> Probe.call("StaticInitialisers", "exit", type);
    surround(owner, method, Probe.call("StaticInitialisers", "enter", type), exit);
  }

  static void testCode(ClassNode owner, MethodNode method) {
    String type = owner.name.replace('/', '.');
    if (method.name.equals("<init>")) {
      Supplier<InsnList> exit = () -> Probe.call("TestSession", "exit", type);
      surround(owner, method, Probe.call("TestSession", "construct", type), exit);
    } else if (hasAnnotation(method.visibleAnnotations, "org/openjdk/jmh/annotations/Benchmark")) {
      Supplier<InsnList> exit = () -> Probe.call("BenchmarkOperations", "exit");
      surround(owner, method, Probe.call("BenchmarkOperations", "enter"), exit);
    } else if (engineMayCall(owner, method)) {
      String name = type + "#" + method.name + method.desc;
      InsnList enter = Probe.call("TestSession", entryProbeName(method), name);
      if (!method.desc.startsWith("()")) {
        enter.add(passArguments(method, name));
      }
      surround(owner, method, enter, () -> Probe.call("TestSession", "exit", name));
    }
  }

  private static String entryProbeName(MethodNode method) {
    if (hasAnnotation(method.visibleAnnotations, "org/testng/annotations/BeforeMethod")) {
      return "enterBeforeMethod";
    }
    return hasAnnotation(method.visibleAnnotations, "org/testng/annotations/AfterMethod")
        ? "enterWithinTest"
        : "enter";
  }

  private static boolean hasAnnotation(List<AnnotationNode> annotations, String type) {
    return annotations != null
        && annotations.stream().anyMatch(a -> a.desc.equals("L" + type + ";"));
  }

  private static boolean engineMayCall(ClassNode owner, MethodNode method) {
    boolean isTestByItsClass =
        (method.access & Opcodes.ACC_PUBLIC) != 0
            && hasAnnotation(owner.visibleAnnotations, "org/testng/annotations/Test");
    return (method.access & Opcodes.ACC_SYNTHETIC) == 0
        && (method.visibleAnnotations != null
            || isTestByItsClass
            || method.name.matches("test.*|setUp|tearDown"));
  }

  /**
   * Runs one probe when the method starts, and another when it returns or throws. Returns the label
   * after the first probe.
   */
  static LabelNode surround(
      ClassNode owner, MethodNode method, InsnList enter, Supplier<InsnList> exit) {
    InsnList code = method.instructions;
    for (AbstractInsnNode node : code.toArray()) {
      if (Probe.isReturn(node)) {
        code.insertBefore(node, exit.get());
      }
    }
    LabelNode start = new LabelNode();
    enter.add(start);
    code.insert(enter);
    // The verifier allows no handler around super(), and a constructor that throws ends the test.
    if (!method.name.equals("<init>")) {
      LabelNode end = new LabelNode();
      code.add(end);
      onThrow(owner, method, start, end, exit.get());
    }
    return start;
  }

  /**
   * Runs a probe when an exception leaves the method from between the two labels, and then rethrows
   * it.
   */
  static void onThrow(
      ClassNode owner,
      MethodNode method,
      LabelNode start,
      LabelNode end,
      InsnList probe,
      Object... locals) {
    InsnList code = method.instructions;
    LabelNode handler = new LabelNode();
    code.add(handler);
    if ((owner.version & 0xffff) >= Opcodes.V1_6) {
      Object[] stack = {"java/lang/Throwable"};
      code.add(new FrameNode(Opcodes.F_NEW, locals.length, locals, 1, stack));
    }
    code.add(probe);
    code.add(new InsnNode(Opcodes.ATHROW));
    method.tryCatchBlocks.add(new TryCatchBlockNode(start, end, handler, null));
  }

  private static InsnList passArguments(MethodNode method, String name) {
    Type[] types = Type.getArgumentTypes(method.desc);
    InsnList code = new InsnList();
    code.add(new LdcInsnNode(name));
    code.add(new LdcInsnNode(types.length));
    code.add(new TypeInsnNode(Opcodes.ANEWARRAY, "java/lang/Object"));
    int slot = (method.access & Opcodes.ACC_STATIC) == 0 ? 1 : 0;
    for (int i = 0; i < types.length; i++) {
      code.add(new InsnNode(Opcodes.DUP));
      code.add(new LdcInsnNode(i));
      code.add(new VarInsnNode(types[i].getOpcode(Opcodes.ILOAD), slot));
      if (types[i].getSort() < Type.ARRAY) {
        code.add(box(types[i]));
      }
      code.add(new InsnNode(Opcodes.AASTORE));
      slot += types[i].getSize();
    }
    code.add(Probe.invoke("TestSession", "arguments", "(Ljava/lang/String;[Ljava/lang/Object;)V"));
    return code;
  }

  private static MethodInsnNode box(Type primitive) {
    MethodType returning = MethodType.fromMethodDescriptorString("()" + primitive, null);
    Type wrapper = Type.getType(returning.wrap().returnType());
    String descriptor = Type.getMethodDescriptor(wrapper, primitive);
    return new MethodInsnNode(
        Opcodes.INVOKESTATIC, wrapper.getInternalName(), "valueOf", descriptor, false);
  }
}
