package dev.jmhmin.instrument;

import static dev.jmhmin.recorder.Coverage.EQUAL;
import static dev.jmhmin.recorder.Coverage.GREATER;
import static dev.jmhmin.recorder.Coverage.LESS;

import dev.jmhmin.recorder.Coverage;
import java.util.ArrayList;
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
 * Probes for lines and branches. A branch's probe gets a copy of the operands, so that it needs no
 * new jump, and no new stack frame.
 */
final class CoverageProbes {
  /** In the order of the opcodes: eq, ne, lt, ge, gt, le. */
  private static final int[] JUMPS_ON = {
    EQUAL, LESS | GREATER, LESS, EQUAL | GREATER, GREATER, LESS | EQUAL
  };

  private final int number;
  private final Map<AbstractInsnNode, InsnList> branchProbes = new LinkedHashMap<>();
  private int marks;

  private CoverageProbes(int number) {
    this.number = number;
  }

  /** The original is the method's code before any probe went in. */
  static void insert(MethodNode method, AbstractInsnNode[] original, int number) {
    Set<AbstractInsnNode> targets = CountProbes.jumpTargets(method);
    List<AbstractInsnNode> firsts = new ArrayList<>();
    IntStream.Builder bounds = IntStream.builder();
    int count = 0;
    boolean starts = true;
    for (AbstractInsnNode node : original) {
      if (node.getOpcode() < 0) {
        starts |= node instanceof LineNumberNode || targets.contains(node);
        continue;
      } else if (starts) {
        firsts.add(node);
        bounds.add(count);
      }
      count++;
      starts = node instanceof JumpInsnNode;
    }
    CoverageProbes probes = new CoverageProbes(number);
    probes.marks = firsts.size();
    for (AbstractInsnNode node : original) {
      probes.noteBranches(node);
    }
    if (Coverage.register(number, bounds.add(count).build().toArray(), probes.marks)) {
      for (int mark = 0; mark < firsts.size(); mark++) {
        Probe.atStart(method, firsts.get(mark), Probe.call("Coverage", "reach", number, mark));
      }
      probes.branchProbes.forEach(method.instructions::insertBefore);
    }
  }

  private void noteBranches(AbstractInsnNode node) {
    int opcode = node.getOpcode();
    if (opcode >= Opcodes.IFEQ && opcode <= Opcodes.IFLE) {
      jump(node, "II", opcode - Opcodes.IFEQ, Opcodes.DUP, Opcodes.ICONST_0);
    } else if (opcode >= Opcodes.IF_ICMPEQ && opcode <= Opcodes.IF_ICMPLE) {
      jump(node, "II", opcode - Opcodes.IF_ICMPEQ, Opcodes.DUP2);
    } else if (opcode == Opcodes.IF_ACMPEQ || opcode == Opcodes.IF_ACMPNE) {
      jump(node, Probe.OBJECT + Probe.OBJECT, opcode - Opcodes.IF_ACMPEQ, Opcodes.DUP2);
    } else if (opcode == Opcodes.IFNULL || opcode == Opcodes.IFNONNULL) {
      int condition = opcode - Opcodes.IFNULL;
      jump(node, Probe.OBJECT + Probe.OBJECT, condition, Opcodes.DUP, Opcodes.ACONST_NULL);
    } else if (node instanceof LookupSwitchInsnNode) {
      LookupSwitchInsnNode lookup = (LookupSwitchInsnNode) node;
      choice(node, lookup.keys, lookup.labels, lookup.dflt);
    } else if (node instanceof TableSwitchInsnNode) {
      TableSwitchInsnNode table = (TableSwitchInsnNode) node;
      IntStream keys = IntStream.rangeClosed(table.min, table.max);
      choice(node, keys.boxed().collect(Collectors.toList()), table.labels, table.dflt);
    }
  }

  private void jump(AbstractInsnNode node, String operands, int condition, int... copy) {
    InsnList code = new InsnList();
    for (int opcode : copy) {
      code.add(new InsnNode(opcode));
    }
    for (int constant : new int[] {JUMPS_ON[condition], number, marks}) {
      code.add(new LdcInsnNode(constant));
    }
    code.add(Probe.invoke("Coverage", "compare", "(" + operands + "III)V"));
    branchProbes.put(node, code);
    marks += 2;
  }

  /** Each distinct target is a branch, and the default is the first. */
  private void choice(
      AbstractInsnNode node, List<Integer> keys, List<LabelNode> labels, LabelNode otherwise) {
    Map<LabelNode, Integer> branches = new LinkedHashMap<>();
    int[] table = new int[2 * keys.size() + 1];
    table[2 * keys.size()] = branches.computeIfAbsent(otherwise, label -> marks++);
    for (int i = 0; i < keys.size(); i++) {
      table[i] = keys.get(i);
      table[keys.size() + i] = branches.computeIfAbsent(labels.get(i), label -> marks++);
    }
    InsnList code = new InsnList();
    code.add(new InsnNode(Opcodes.DUP));
    code.add(new LdcInsnNode(number));
    code.add(new LdcInsnNode(Coverage.registerSwitch(table)));
    code.add(Probe.invoke("Coverage", "choose", "(III)V"));
    branchProbes.put(node, code);
  }
}
