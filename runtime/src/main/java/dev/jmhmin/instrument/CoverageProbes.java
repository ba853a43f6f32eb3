package dev.jmhmin.instrument;

import static dev.jmhmin.recorder.CoverageRecorder.EQUAL;
import static dev.jmhmin.recorder.CoverageRecorder.GREATER;
import static dev.jmhmin.recorder.CoverageRecorder.LESS;

import dev.jmhmin.recorder.CoverageRecorder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;

/**
 * Inserts the probes for lines and branches. A branch's probe gets a copy of the operands, so that
 * it needs no new jump, and no new stack frame.
 */
final class CoverageProbes {
  /**
   * Holds the outcomes on which each jump is taken, in the order of the opcodes: eq, ne, lt, ge,
   * gt, le.
   */
  private static final int[] JUMPS_ON = {
    EQUAL, LESS | GREATER, LESS, EQUAL | GREATER, GREATER, LESS | EQUAL
  };

  private final int number;
  private final Map<AbstractInsnNode, InsnList> branchProbes = new LinkedHashMap<>();
  private final Map<AbstractInsnNode, Integer> firstFlagOfJump = new HashMap<>();
  private int flags;

  private CoverageProbes(int number) {
    this.number = number;
  }

  /**
   * Inserts the probes into a method. {@code original} is its code before any other probe went in.
   */
  static void insert(MethodNode method, AbstractInsnNode[] original, int number, TightLoops loops) {
    Set<AbstractInsnNode> targets = CountProbes.jumpTargets(method);
    List<AbstractInsnNode> segmentStarts = new ArrayList<>();
    IntStream.Builder bounds = IntStream.builder();
    int count = 0;
    boolean starts = true;
    for (AbstractInsnNode node : original) {
      if (node.getOpcode() < 0) {
        starts |= node instanceof LineNumberNode || targets.contains(node);
        continue;
      } else if (starts) {
        segmentStarts.add(node);
        bounds.add(count);
      }
      count++;
      starts = node instanceof JumpInsnNode;
    }
    CoverageProbes probes = new CoverageProbes(number);
    probes.flags = segmentStarts.size();
    for (AbstractInsnNode node : original) {
      probes.addBranchProbe(node);
    }
    if (CoverageRecorder.register(number, bounds.add(count).build().toArray(), probes.flags)) {
      for (int flag = 0; flag < segmentStarts.size(); flag++) {
        AbstractInsnNode first = segmentStarts.get(flag);
        Probe.atStart(
            method,
            first,
            loops.contains(first)
                ? loops.setFlag(flag)
                : Probe.call("CoverageRecorder", "reach", number, flag));
      }
      probes.branchProbes.forEach(
          (node, probe) -> {
            if (loops.contains(node) && node instanceof JumpInsnNode) {
              loops.recordBranch(node, probes.firstFlagOfJump.get(node));
            } else {
              method.instructions.insertBefore(node, probe);
            }
          });
    }
  }

  private void addBranchProbe(AbstractInsnNode node) {
    int opcode = node.getOpcode();
    if (opcode >= Opcodes.IFEQ && opcode <= Opcodes.IFLE) {
      addJumpProbe(node, "II", opcode - Opcodes.IFEQ, Opcodes.DUP, Opcodes.ICONST_0);
    } else if (opcode >= Opcodes.IF_ICMPEQ && opcode <= Opcodes.IF_ICMPLE) {
      addJumpProbe(node, "II", opcode - Opcodes.IF_ICMPEQ, Opcodes.DUP2);
    } else if (opcode == Opcodes.IF_ACMPEQ || opcode == Opcodes.IF_ACMPNE) {
      addJumpProbe(node, Probe.OBJECT + Probe.OBJECT, opcode - Opcodes.IF_ACMPEQ, Opcodes.DUP2);
    } else if (opcode == Opcodes.IFNULL || opcode == Opcodes.IFNONNULL) {
      int condition = opcode - Opcodes.IFNULL;
      addJumpProbe(node, Probe.OBJECT + Probe.OBJECT, condition, Opcodes.DUP, Opcodes.ACONST_NULL);
    } else if (node instanceof LookupSwitchInsnNode) {
      LookupSwitchInsnNode lookup = (LookupSwitchInsnNode) node;
      addSwitchProbe(node, lookup.keys, lookup.labels, lookup.dflt);
    } else if (node instanceof TableSwitchInsnNode) {
      TableSwitchInsnNode table = (TableSwitchInsnNode) node;
      IntStream keys = IntStream.rangeClosed(table.min, table.max);
      addSwitchProbe(node, keys.boxed().collect(Collectors.toList()), table.labels, table.dflt);
    }
  }

  private void addJumpProbe(AbstractInsnNode node, String operands, int condition, int... copy) {
    InsnList code = new InsnList();
    for (int opcode : copy) {
      code.add(new InsnNode(opcode));
    }
    for (int constant : new int[] {JUMPS_ON[condition], number, flags}) {
      code.add(new LdcInsnNode(constant));
    }
    code.add(Probe.invoke("CoverageRecorder", "compare", "(" + operands + "III)V"));
    branchProbes.put(node, code);
    firstFlagOfJump.put(node, flags);
    flags += 2;
  }

  /**
   * Prepares the probe of a switch. Each distinct target is a branch, and the default is the first.
   */
  private void addSwitchProbe(
      AbstractInsnNode node, List<Integer> keys, List<LabelNode> labels, LabelNode defaultLabel) {
    Map<LabelNode, Integer> branches = new LinkedHashMap<>();
    int[] table = new int[2 * keys.size() + 1];
    table[2 * keys.size()] = branches.computeIfAbsent(defaultLabel, label -> flags++);
    for (int i = 0; i < keys.size(); i++) {
      table[i] = keys.get(i);
      table[keys.size() + i] = branches.computeIfAbsent(labels.get(i), label -> flags++);
    }
    InsnList code = new InsnList();
    code.add(new InsnNode(Opcodes.DUP));
    code.add(new LdcInsnNode(number));
    code.add(new LdcInsnNode(CoverageRecorder.registerSwitch(table)));
    code.add(Probe.invoke("CoverageRecorder", "choose", "(III)V"));
    branchProbes.put(node, code);
  }
}
