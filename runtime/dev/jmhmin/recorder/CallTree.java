package dev.jmhmin.recorder;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/** The production calls of one run of a test, up to the cap. */
public final class CallTree {
  final Strand main = new Strand(this, new Values(true));

  private final List<Strand> others = new ArrayList<>();
  private final AtomicInteger count = new AtomicInteger();

  public boolean isCut() {
    return count.get() > Calls.CAP;
  }

  /**
   * The test's own calls, and then the outermost calls of other threads. Those are sorted, since
   * their order, and which thread makes them, is up to chance.
   */
  public synchronized byte[] bytes() {
    List<int[]> roots = new ArrayList<>();
    others.forEach(strand -> roots.addAll(strand.roots()));
    roots.sort(CallTree::compare);
    roots.addAll(0, main.roots());
    int ints = roots.stream().mapToInt(root -> root.length).sum();
    ByteBuffer bytes = ByteBuffer.allocate(Integer.BYTES * ints);
    roots.forEach(bytes.asIntBuffer()::put);
    return bytes.array();
  }

  boolean admit() {
    return count.incrementAndGet() <= Calls.CAP;
  }

  synchronized Strand branch() {
    others.add(new Strand(this, new Values(false)));
    return others.get(others.size() - 1);
  }

  /** By their calls before their arguments, so that recording those does not change the order. */
  private static int compare(int[] a, int[] b) {
    int byArguments = 0;
    for (int i = 0; i < Math.min(a.length, b.length); i++) {
      if (i % Strand.INTS_PER_CALL == Strand.INTS_PER_CALL - 1) {
        byArguments = byArguments != 0 ? byArguments : Integer.compare(a[i], b[i]);
      } else if (a[i] != b[i]) {
        return Integer.compare(a[i], b[i]);
      }
    }
    return a.length != b.length ? a.length - b.length : byArguments;
  }
}
