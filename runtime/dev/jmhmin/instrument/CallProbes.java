package dev.jmhmin.instrument;

import dev.jmhmin.recorder.Calls;
import dev.jmhmin.recorder.Strand;
import dev.jmhmin.worker.Symbols;
import java.util.ArrayList;
import java.util.List;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Probes at both ends of production methods, from which a tree of calls is built. */
final class CallProbes {
  private static final String STRAND = Type.getDescriptor(Strand.class);

  private CallProbes() {}

  static void insert(ClassNode owner, MethodNode method, int number, Symbols symbols) {
    boolean written =
        (method.access & Opcodes.ACC_SYNTHETIC) == 0 || method.name.startsWith("lambda$");
    if (!written || method.name.equals("<clinit>")) {
      return;
    }
    List<MethodInsnNode> delegations = delegations(method);
    LabelNode start =
        SpanProbes.surround(owner, method, enter(method, number), () -> step(Strand.LEAVE));
    // Groovy can choose among several at run time, and such a constructor gets no handlers.
    if (delegations.size() == 1) {
      guard(owner, method, start, delegations.get(0), symbols);
    }
  }

  private static InsnList enter(MethodNode method, int number) {
    InsnList code = new InsnList();
    code.add(new LdcInsnNode(number));
    code.add(Probe.invoke("Calls", "enter", "(I)" + STRAND));
    int slot = (method.access & Opcodes.ACC_STATIC) == 0 ? 1 : 0;
    for (Type type : Calls.ARGUMENTS ? Type.getArgumentTypes(method.desc) : new Type[0]) {
      int load = type.getOpcode(Opcodes.ILOAD);
      code.add(new VarInsnNode(load, slot));
      if (load == Opcodes.ILOAD || load == Opcodes.FLOAD) {
        code.add(new InsnNode(load == Opcodes.ILOAD ? Opcodes.I2L : Opcodes.F2D));
      }
      boolean isWhole = load == Opcodes.ILOAD || load == Opcodes.LLOAD;
      String widened = load == Opcodes.ALOAD ? Probe.OBJECT : isWhole ? "J" : "D";
      code.add(Probe.invoke("Calls", "argument", "(" + STRAND + widened + ")" + STRAND));
      slot += type.getSize();
    }
    code.add(new InsnNode(Opcodes.POP));
    return code;
  }

  /** The calls of super() and this(): those of a constructor that follow no {@code new}. */
  private static List<MethodInsnNode> delegations(MethodNode method) {
    List<MethodInsnNode> found = new ArrayList<>();
    int unbuilt = 0;
    for (AbstractInsnNode node : method.instructions) {
      boolean builds =
          node instanceof MethodInsnNode && ((MethodInsnNode) node).name.equals("<init>");
      if (node.getOpcode() == Opcodes.NEW) {
        unbuilt++;
      } else if (builds && unbuilt > 0) {
        unbuilt--;
      } else if (builds && method.name.equals("<init>")) {
        found.add((MethodInsnNode) node);
      }
    }
    return found;
  }

  /** The verifier allows a handler before the delegation and one after it, but none around it. */
  private static void guard(
      ClassNode owner, MethodNode method, LabelNode start, MethodInsnNode call, Symbols symbols) {
    InsnList code = method.instructions;
    LabelNode before = new LabelNode();
    LabelNode after = new LabelNode();
    LabelNode end = new LabelNode();
    code.insertBefore(call, before);
    code.insert(call, after);
    code.add(end);
    if (!call.owner.equals("java/lang/Object")) {
      boolean inProject = symbols.number(call.owner.replace('/', '.')) != null;
      code.insertBefore(call, step(inProject ? Strand.DELEGATE : Strand.LEAVE));
      code.insert(call, step(inProject ? Strand.RESUME : Strand.COME_BACK));
    }
    SpanProbes.onThrow(
        owner, method, start, before, step(Strand.UNWIND), Opcodes.UNINITIALIZED_THIS);
    SpanProbes.onThrow(owner, method, after, end, step(Strand.UNWIND));
  }

  private static InsnList step(int step) {
    return Probe.call("Calls", "step", step);
  }
}
