package dev.jmhmin.instrument;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TryCatchBlockNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Keeps the instructions and the coverage of a method's tight loops in local variables, and hands
 * them to the recorder when a loop is left.
 *
 * <p>A tight loop takes no lock, and calls nothing but the JDK's arithmetic. So no test can end
 * while it runs. A write to memory for each of its blocks would make it several times slower.
 */
final class TightLoops {
  private static final Set<String> ARITHMETIC =
      new HashSet<>(
          Arrays.asList(
              "java/lang/Math",
              "java/lang/Byte",
              "java/lang/Character",
              "java/lang/Short",
              "java/lang/Integer",
              "java/lang/Long",
              "java/lang/Float",
              "java/lang/Double"));

  private final MethodNode method;
  private final int number;
  private final Set<AbstractInsnNode> inside = new HashSet<>();

  /** Holds the instructions before which the sums are handed over. */
  private final Set<AbstractInsnNode> exits = new HashSet<>();

  /** Is the local variable that sums the instructions. The coverage flags follow it. */
  private final int sumSlot;

  /** Maps the first of each 64 coverage flags to the local variable that holds them. */
  private final Map<Integer, Integer> flagSlots = new TreeMap<>();

  /** Holds the stores and loads of the variable that keeps a word of flags over a jump. */
  private final List<VarInsnNode> savedFlags = new ArrayList<>();

  /** Finds the loops of a method that has no probes yet, unless it is to be left as it is. */
  TightLoops(MethodNode method, int number, boolean isWanted) {
    this.method = method;
    this.number = number;
    sumSlot = method.maxLocals;
    // The verifier allows no handler around super().
    if (isWanted && !method.name.equals("<init>")) {
      findLoops();
      findExits();
    }
  }

  boolean contains(AbstractInsnNode node) {
    return inside.contains(node);
  }

  /** Returns code that adds to the sum of instructions. */
  InsnList addInstructions(int count) {
    return update(sumSlot, Opcodes.LADD, count);
  }

  /** Returns code that sets a coverage flag. */
  InsnList setFlag(int flag) {
    return update(slotOf(flag), Opcodes.LOR, 1L << flag);
  }

  /**
   * Sets this flag if a jump falls through, and the next one if it is taken. The next one is set
   * ahead and taken back, so that no new jump is needed.
   */
  void recordBranch(AbstractInsnNode jump, int flag) {
    VarInsnNode save = new VarInsnNode(Opcodes.LSTORE, 0);
    VarInsnNode restore = new VarInsnNode(Opcodes.LLOAD, 0);
    Collections.addAll(savedFlags, save, restore);
    InsnList before = new InsnList();
    before.add(new VarInsnNode(Opcodes.LLOAD, slotOf(flag + 1)));
    before.add(save);
    before.add(setFlag(flag + 1));
    method.instructions.insertBefore(jump, before);
    InsnList after = new InsnList();
    after.add(restore);
    after.add(new VarInsnNode(Opcodes.LSTORE, slotOf(flag + 1)));
    after.add(setFlag(flag));
    method.instructions.insert(jump, after);
  }

  /** Declares the local variables, and hands them over on every way out of a loop. */
  void finish(ClassNode owner) {
    if (inside.isEmpty()) {
      return;
    }
    Object[] types = Collections.nCopies(1 + flagSlots.size(), Opcodes.LONG).toArray();
    savedFlags.forEach(access -> access.var = sumSlot + 2 * types.length);
    for (AbstractInsnNode node : method.instructions.toArray()) {
      if (node instanceof FrameNode) {
        Probe.addLocals(((FrameNode) node).local, sumSlot, types);
      } else if (exits.contains(node)) {
        InsnList probe = handOver();
        probe.add(clear());
        Probe.atStart(method, node, probe);
      }
    }
    LabelNode start = new LabelNode();
    LabelNode end = new LabelNode();
    method.instructions.insert(start);
    method.instructions.insert(clear());
    method.instructions.add(end);
    List<Object> locals = new ArrayList<>();
    Probe.addLocals(locals, sumSlot, types);
    EntryExitProbes.onThrow(owner, method, start, end, handOver(), locals.toArray());
  }

  private void findLoops() {
    Map<AbstractInsnNode, Integer> positions = new HashMap<>();
    List<AbstractInsnNode> code = Arrays.asList(method.instructions.toArray());
    int lastCall = -1;
    for (int position = 0; position < code.size(); position++) {
      AbstractInsnNode node = code.get(position);
      if (node instanceof LabelNode) {
        positions.put(node, position);
      } else if (mayWaitOrRunOtherCode(node)) {
        lastCall = position;
      } else if (node instanceof JumpInsnNode) {
        int start = positions.getOrDefault(((JumpInsnNode) node).label, -1);
        if (start > lastCall) {
          inside.addAll(code.subList(start, position + 1));
        }
      }
    }
  }

  private void findExits() {
    List<AbstractInsnNode> successors = new ArrayList<>();
    for (AbstractInsnNode node : inside) {
      successors.add(node.getNext());
      successors.addAll(CountProbes.targetsOf(node));
      if (Probe.isReturn(node)) {
        exits.add(node);
      }
    }
    for (TryCatchBlockNode block : method.tryCatchBlocks) {
      successors.add(block.handler);
    }
    for (AbstractInsnNode node : successors) {
      while (node != null && node.getOpcode() < 0) {
        node = node.getNext();
      }
      if (node != null && !inside.contains(node)) {
        exits.add(node);
      }
    }
  }

  private static boolean mayWaitOrRunOtherCode(AbstractInsnNode node) {
    if (node instanceof MethodInsnNode) {
      MethodInsnNode call = (MethodInsnNode) node;
      boolean readsText =
          call.owner.equals("java/lang/String") && call.desc.matches("\\(I?\\)[CI]");
      return !readsText && !(ARITHMETIC.contains(call.owner) && call.desc.indexOf('L') < 0);
    }
    int opcode = node.getOpcode();
    return opcode == Opcodes.INVOKEDYNAMIC
        || opcode == Opcodes.MONITORENTER
        || opcode == Opcodes.MONITOREXIT
        || opcode == Opcodes.JSR
        || opcode == Opcodes.RET;
  }

  private int slotOf(int flag) {
    int next = sumSlot + 2 + 2 * flagSlots.size();
    return flagSlots.computeIfAbsent(flag - flag % Long.SIZE, first -> next);
  }

  private static InsnList update(int slot, int operation, long operand) {
    InsnList code = new InsnList();
    code.add(new VarInsnNode(Opcodes.LLOAD, slot));
    code.add(new LdcInsnNode(operand));
    code.add(new InsnNode(operation));
    code.add(new VarInsnNode(Opcodes.LSTORE, slot));
    return code;
  }

  private InsnList handOver() {
    InsnList code = new InsnList();
    code.add(new LdcInsnNode(number));
    code.add(new VarInsnNode(Opcodes.LLOAD, sumSlot));
    code.add(Probe.invoke("Recorder", "execute", "(IJ)V"));
    flagSlots.forEach(
        (first, slot) -> {
          code.add(new LdcInsnNode(number));
          code.add(new LdcInsnNode(first));
          code.add(new VarInsnNode(Opcodes.LLOAD, slot));
          code.add(Probe.invoke("CoverageRecorder", "reachAll", "(IIJ)V"));
        });
    return code;
  }

  private InsnList clear() {
    InsnList code = new InsnList();
    for (int variable = 0; variable <= flagSlots.size(); variable++) {
      code.add(new InsnNode(Opcodes.LCONST_0));
      code.add(new VarInsnNode(Opcodes.LSTORE, sumSlot + 2 * variable));
    }
    return code;
  }
}
