package dev.jmhmin.instrument;

import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LineNumberNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Finds the code that PowerMock puts at the start of a method, which returns if the method is
 * mocked. Probes must come after it, or a mocked method would count as executed.
 */
final class MockPrologue {
  private MockPrologue() {}

  /** Takes that code out of the method, and returns it. Most methods have none. */
  static InsnList detach(MethodNode method) {
    InsnList prologue = new InsnList();
    LabelNode body = method.name.startsWith("<") ? null : startOfBody(method);
    if (body == null || jumpsTo(method, body) > 1) {
      return prologue;
    }
    AbstractInsnNode firstOfBody = body;
    while (firstOfBody.getOpcode() < 0) {
      firstOfBody = firstOfBody.getNext();
    }
    for (AbstractInsnNode node : method.instructions.toArray()) {
      if (node == firstOfBody) {
        break;
      } else if (!(node instanceof LineNumberNode)) {
        method.instructions.remove(node);
        prologue.add(node);
      }
    }
    return prologue;
  }

  /** Returns where the method goes on if its first jump tests whether it is mocked, else null. */
  private static LabelNode startOfBody(MethodNode method) {
    for (AbstractInsnNode node : method.instructions) {
      if (node instanceof JumpInsnNode) {
        AbstractInsnNode operand = node.getPrevious();
        boolean asksPowerMock =
            operand instanceof FieldInsnNode
                && ((FieldInsnNode) operand).owner.equals("org/powermock/core/MockGateway");
        return asksPowerMock ? ((JumpInsnNode) node).label : null;
      }
    }
    return null;
  }

  private static int jumpsTo(MethodNode method, LabelNode label) {
    int jumps = 0;
    for (AbstractInsnNode node : method.instructions) {
      jumps += CountProbes.targetsOf(node).contains(label) ? 1 : 0;
    }
    return jumps;
  }
}
