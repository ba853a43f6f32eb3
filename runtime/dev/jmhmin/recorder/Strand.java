package dev.jmhmin.recorder;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/** The calls of one thread or task, in order. Each is its method, its depth and its arguments. */
public final class Strand {
  /** A method returns or throws, or a constructor calls that of a library's class. */
  public static final int LEAVE = 0;

  /** That library's constructor has returned. */
  public static final int COME_BACK = 1;

  /** A constructor calls another of the project's. No handler may stand around that call. */
  public static final int DELEGATE = 2;

  /** That other constructor has returned. */
  public static final int RESUME = 3;

  /** A constructor throws, and so do those that delegated to it. */
  public static final int UNWIND = 4;

  static final int INTS_PER_CALL = 3;

  final CallTree tree;
  final Values values;

  /** By depth. */
  private final BitSet delegating = new BitSet();

  private int[] calls = new int[4 * INTS_PER_CALL];
  private int size;
  private int depth;

  Strand(CallTree tree, Values values) {
    this.tree = tree;
    this.values = values;
  }

  /** False if the tree is full. */
  synchronized boolean enter(int method) {
    if (!tree.admit()) {
      return false;
    }
    calls = size < calls.length ? calls : Arrays.copyOf(calls, 2 * size);
    calls[size] = method;
    calls[size + 1] = depth;
    size += INTS_PER_CALL;
    delegating.clear(depth++);
    return true;
  }

  void addArgument(long hash) {
    calls[size - 1] = (int) (Values.mix(calls[size - 1], hash) >>> 32);
  }

  void step(int step) {
    if (step == COME_BACK) {
      depth++;
    } else if (depth == 0) {
      // The method was entered before the test began.
      return;
    } else if (step == DELEGATE || step == RESUME) {
      delegating.set(depth - 1, step == DELEGATE);
    } else {
      do {
        depth--;
      } while (step == UNWIND && depth > 0 && delegating.get(depth - 1));
    }
  }

  /** Each outermost call, with all that it called. */
  synchronized List<int[]> roots() {
    List<int[]> roots = new ArrayList<>();
    for (int start = 0, end = INTS_PER_CALL; start < size; end += INTS_PER_CALL) {
      if (end == size || calls[end + 1] == 0) {
        roots.add(Arrays.copyOfRange(calls, start, end));
        start = end;
      }
    }
    return roots;
  }
}
