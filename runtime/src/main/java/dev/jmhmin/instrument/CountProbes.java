package dev.jmhmin.instrument;

import dev.jmhmin.worker.SymbolTable;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.ObjIntConsumer;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LookupSwitchInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.TableSwitchInsnNode;
import org.objectweb.asm.tree.TryCatchBlockNode;

/** Inserts the probes that count calls and instructions, and that record which classes are used. */
final class CountProbes {
  private CountProbes() {}

  /**
   * Counts each call of the method. Test code has no number of its own, and touches its class
   * instead.
   */
  static void countCall(MethodNode method, Integer number, int type) {
    method.instructions.insert(
        number == null
            ? Probe.call("Recorder", "touch", type)
            : Probe.call("Recorder", "call", number));
  }

  /** Counts each basic block in full as it starts, even if an exception then cuts it short. */
  static void countInstructions(MethodNode method, int number, TightLoops loops) {
    forEachBlock(
        method,
        (first, size) ->
            Probe.atStart(
                method,
                first,
                loops.contains(first)
                    ? loops.addInstructions(size)
                    : Probe.call("Recorder", "block", number, size)));
  }

  /** Gives each basic block's first instruction, and its number of instructions, to an action. */
  static void forEachBlock(MethodNode method, ObjIntConsumer<AbstractInsnNode> action) {
    Set<AbstractInsnNode> targets = jumpTargets(method);
    AbstractInsnNode first = null;
    int size = 0;
    for (AbstractInsnNode node : method.instructions.toArray()) {
      if (node.getOpcode() >= 0 && size++ == 0) {
        first = node;
      }
      boolean ends =
          node instanceof JumpInsnNode || targets.contains(node) || node.getNext() == null;
      if (ends && size > 0) {
        action.accept(first, size);
        size = 0;
      }
    }
  }

  /** Records reads of another class's static fields, which call none of its methods. */
  static void recordStaticReads(ClassNode owner, MethodNode method, SymbolTable symbols) {
    for (AbstractInsnNode node : method.instructions.toArray()) {
      if (node.getOpcode() == Opcodes.GETSTATIC) {
        String holder = ((FieldInsnNode) node).owner;
        Integer type = symbols.number(holder.replace('/', '.'));
        if (type != null && !holder.equals(owner.name)) {
          method.instructions.insertBefore(node, Probe.call("Recorder", "touch", type));
        }
      }
    }
  }

  static Set<AbstractInsnNode> jumpTargets(MethodNode method) {
    Set<AbstractInsnNode> targets = new HashSet<>();
    for (TryCatchBlockNode block : method.tryCatchBlocks) {
      targets.add(block.handler);
    }
    for (AbstractInsnNode node : method.instructions) {
      targets.addAll(targetsOf(node));
    }
    return targets;
  }

  /** Returns the labels to which a jump or a switch may lead. Other instructions have none. */
  static List<LabelNode> targetsOf(AbstractInsnNode node) {
    List<LabelNode> targets = new ArrayList<>();
    if (node instanceof JumpInsnNode) {
      targets.add(((JumpInsnNode) node).label);
    } else if (node instanceof TableSwitchInsnNode) {
      targets.add(((TableSwitchInsnNode) node).dflt);
      targets.addAll(((TableSwitchInsnNode) node).labels);
    } else if (node instanceof LookupSwitchInsnNode) {
      targets.add(((LookupSwitchInsnNode) node).dflt);
      targets.addAll(((LookupSwitchInsnNode) node).labels);
    }
    return targets;
  }
}
