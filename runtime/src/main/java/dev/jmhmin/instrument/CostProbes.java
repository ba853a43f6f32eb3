package dev.jmhmin.instrument;

import dev.jmhmin.cost.NativeWork;
import dev.jmhmin.cost.ObjectSizes;
import java.util.HashSet;
import java.util.Set;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.IntInsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.MultiANewArrayInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.TypeInsnNode;
import org.objectweb.asm.tree.VarInsnNode;

/** Inserts into one method the probes that count its cost. Its stack frames must be expanded. */
final class CostProbes {
  private static final String NODE = "dev/jmhmin/cost/CallNode";
  private static final String NODE_TYPE = "L" + NODE + ";";
  private static final String THREAD_CALLS = "dev/jmhmin/cost/ThreadCalls";

  private final String owner;
  private final boolean hasFrames;
  private final MethodNode method;
  private final InsnList code;
  private final AbstractInsnNode[] original;

  /** Is the local variable that holds the caller's node. */
  private final int callerSlot;

  /** Is the local variable that holds the method's own node. */
  private final int ownSlot;

  CostProbes(ClassNode owner, MethodNode method) {
    this.owner = owner.name;
    hasFrames = (owner.version & 0xffff) >= Opcodes.V1_6;
    this.method = method;
    code = method.instructions;
    original = code.toArray();
    callerSlot = method.maxLocals;
    ownSlot = callerSlot + 1;
  }

  static int fieldSize(String descriptor) {
    switch (descriptor.charAt(0)) {
      case 'B':
      case 'Z':
        return 1;
      case 'C':
      case 'S':
        return 2;
      case 'J':
      case 'D':
        return 8;
      default:
        return 4;
    }
  }

  /** Stops the counting for as long as the method runs. */
  void pause() {
    InsnList enter = new InsnList();
    enter.add(onNode("enterUncounted", "()" + NODE_TYPE));
    restoreOnThrow();
    trackCalls("current", enter);
  }

  /** Counts the method's work. Without {@code inDetail}, each call counts all its instructions. */
  void count(Set<String> natives, int number, boolean production, boolean inDetail) {
    if (inDetail) {
      countInstructions();
      for (AbstractInsnNode node : original) {
        countOtherWork(node, natives);
      }
    } else {
      code.insert(probe("execute", original.length));
    }
    if ((method.access & Opcodes.ACC_SYNCHRONIZED) != 0) {
      code.insert(nativeWork(NativeWork.LOCKS));
    }
    if (owner.equals("java/lang/Thread") && method.name.equals("exit")) {
      code.insert(onClass(THREAD_CALLS, "threadEnds", "()V"));
    }
    if (owner.startsWith("java/lang/reflect/")
        && (method.name.equals("invoke") || method.name.equals("newInstance"))) {
      restoreOnThrow();
    }
    InsnList enter = new InsnList();
    enter.add(constant(number));
    enter.add(onNode(production ? "enterProduction" : "enterLibrary", "(I)" + NODE_TYPE));
    trackCalls(production ? "currentOrNew" : "current", enter);
  }

  private void countInstructions() {
    // The JIT compiler gives up on a method whose handler for a monitor may throw.
    Set<AbstractInsnNode> catchingAll = handlerStarts(true);
    CountProbes.forEachBlock(
        method,
        (first, size) -> {
          if (!catchingAll.contains(first)) {
            Probe.atStart(method, first, probe("execute", size));
          }
        });
  }

  private void countOtherWork(AbstractInsnNode node, Set<String> natives) {
    switch (node.getOpcode()) {
      case Opcodes.NEW:
        code.insert(node, probe("allocateObject", ObjectSizes.number(((TypeInsnNode) node).desc)));
        break;
      case Opcodes.NEWARRAY:
      case Opcodes.ANEWARRAY:
        code.insert(node, allocated(1));
        break;
      case Opcodes.MULTIANEWARRAY:
        code.insert(node, allocated(((MultiANewArrayInsnNode) node).dims));
        break;
      case Opcodes.MONITORENTER:
        code.insertBefore(node, nativeWork(NativeWork.LOCKS));
        break;
      case Opcodes.INVOKEDYNAMIC:
        countLambda((InvokeDynamicInsnNode) node);
        break;
      default:
        if (node instanceof MethodInsnNode) {
          countCall((MethodInsnNode) node, natives);
        }
    }
  }

  /** Counts the object that holds a lambda's captured values. Its class can't be instrumented. */
  private void countLambda(InvokeDynamicInsnNode site) {
    if (!site.bsm.getOwner().equals("java/lang/invoke/LambdaMetafactory")) {
      return;
    }
    int captured = 0;
    for (Type type : Type.getArgumentTypes(site.desc)) {
      captured += fieldSize(type.getDescriptor());
    }
    if (captured > 0) {
      int bytes = (int) ObjectSizes.aligned(ObjectSizes.OBJECT_HEADER + captured);
      code.insert(site, probe("allocateBytes", bytes));
    }
  }

  private void countCall(MethodInsnNode call, Set<String> natives) {
    NativeWork work = NativeCalls.work(call, owner, natives);
    if (work != null) {
      code.insertBefore(call, nativeWork(work));
    } else if (NativeCalls.allocatesItsResult(call)) {
      code.insert(call, allocated(1));
    } else if (NativeCalls.copiesElements(call)) {
      InsnList copy = withTopOfStack();
      copy.add(onClass(NODE, "copy", "(I" + NODE_TYPE + ")V"));
      code.insertBefore(call, copy);
    }
  }

  /** Fills the two local variables at the start, and restores a node at each return and catch. */
  private void trackCalls(String lookUp, InsnList enter) {
    for (AbstractInsnNode node : original) {
      if (Probe.isReturn(node)) {
        code.insertBefore(node, restore(callerSlot, "resume"));
      } else if (node instanceof FrameNode) {
        addLocals((FrameNode) node);
      }
    }
    Set<AbstractInsnNode> catching = handlerStarts(false);
    catching.removeAll(handlerStarts(true));
    for (AbstractInsnNode first : catching) {
      Probe.atStart(method, first, restore(ownSlot, "recover"));
    }
    InsnList start = new InsnList();
    start.add(onClass(THREAD_CALLS, lookUp, "()" + NODE_TYPE));
    start.add(new InsnNode(Opcodes.DUP));
    start.add(new VarInsnNode(Opcodes.ASTORE, callerSlot));
    start.add(enter);
    start.add(new VarInsnNode(Opcodes.ASTORE, ownSlot));
    code.insert(start);
  }

  /** Restores the caller's node if the method throws, for a catcher that has no probes. */
  private void restoreOnThrow() {
    if (method.name.equals("<init>")) {
      return;
    }
    LabelNode start = new LabelNode();
    LabelNode handler = new LabelNode();
    FrameNode frame =
        new FrameNode(Opcodes.F_NEW, 0, new Object[0], 1, new Object[] {"java/lang/Throwable"});
    addLocals(frame);
    code.insert(start);
    code.add(handler);
    if (hasFrames) {
      code.add(frame);
    }
    code.add(restore(callerSlot, "resume"));
    code.add(new InsnNode(Opcodes.ATHROW));
    method.tryCatchBlocks.add(new TryCatchBlockNode(start, handler, handler, null));
  }

  /** Returns the first instruction of each handler that catches all, or of each other handler. */
  private Set<AbstractInsnNode> handlerStarts(boolean catchingAll) {
    Set<AbstractInsnNode> starts = new HashSet<>();
    for (TryCatchBlockNode block : method.tryCatchBlocks) {
      if ((block.type == null) == catchingAll) {
        AbstractInsnNode first = block.handler;
        while (first.getOpcode() < 0) {
          first = first.getNext();
        }
        starts.add(first);
      }
    }
    return starts;
  }

  private void addLocals(FrameNode frame) {
    Probe.addLocals(frame.local, callerSlot, NODE, NODE);
  }

  private static InsnList restore(int slot, String name) {
    InsnList probe = new InsnList();
    probe.add(new VarInsnNode(Opcodes.ALOAD, slot));
    probe.add(onNode(name, "()V"));
    return probe;
  }

  private InsnList nativeWork(NativeWork kind) {
    return probe("doNativeWork", kind.ordinal());
  }

  private InsnList probe(String name, int argument) {
    InsnList probe = new InsnList();
    probe.add(new VarInsnNode(Opcodes.ALOAD, ownSlot));
    probe.add(constant(argument));
    probe.add(onNode(name, "(I)V"));
    return probe;
  }

  private InsnList allocated(int dimensions) {
    InsnList probe = withTopOfStack();
    probe.add(constant(dimensions));
    probe.add(onClass(NODE, "allocated", "(" + Probe.OBJECT + NODE_TYPE + "I)V"));
    return probe;
  }

  /** Returns code that pushes a copy of the top of the stack, and then the method's node. */
  private InsnList withTopOfStack() {
    InsnList probe = new InsnList();
    probe.add(new InsnNode(Opcodes.DUP));
    probe.add(new VarInsnNode(Opcodes.ALOAD, ownSlot));
    return probe;
  }

  private static AbstractInsnNode constant(int value) {
    return value == (short) value ? new IntInsnNode(Opcodes.SIPUSH, value) : new LdcInsnNode(value);
  }

  private static MethodInsnNode onNode(String name, String descriptor) {
    return new MethodInsnNode(Opcodes.INVOKEVIRTUAL, NODE, name, descriptor, false);
  }

  private static MethodInsnNode onClass(String owner, String name, String descriptor) {
    return new MethodInsnNode(Opcodes.INVOKESTATIC, owner, name, descriptor, false);
  }
}
