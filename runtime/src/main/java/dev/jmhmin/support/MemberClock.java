package dev.jmhmin.support;

import java.util.Arrays;

/**
 * Times each member of a bundle by itself, over one iteration of JMH.
 *
 * <p>A member's time is its mean in its fastest batch of calls. The fastest batch has escaped
 * garbage collections and other processes, which would hit members by chance.
 */
public final class MemberClock {
  /** Is the least length of a batch, so that a coarse clock still gives a fine mean. */
  private static final long BATCH_NANOS = 1_000_000;

  private final long[] batchNanos;
  private final double[] fastestNanos;
  private long batchCalls;
  private long batchLength;
  private long iterationLength;
  private long callStart;
  private long memberStart;
  private int member;

  public MemberClock(int members) {
    batchNanos = new long[members];
    fastestNanos = new double[members];
    startIteration();
  }

  public void startIteration() {
    Arrays.fill(fastestNanos, Double.POSITIVE_INFINITY);
    iterationLength = 0;
    startBatch();
  }

  public void startCall() {
    member = 0;
    callStart = memberStart = System.nanoTime();
  }

  /** Notes that the next member in turn has returned. */
  public void endMember() {
    long now = System.nanoTime();
    batchNanos[member++] += now - memberStart;
    memberStart = now;
    if (member == batchNanos.length) {
      batchCalls++;
      batchLength += now - callStart;
      iterationLength += now - callStart;
      if (batchLength >= BATCH_NANOS) {
        endBatch();
      }
    }
  }

  /**
   * Returns how many calls of a member would have filled the iteration. JMH divides the iteration's
   * length by this counter, and so reports the time of one call.
   */
  public double callsPerIteration(int member) {
    if (fastestNanos[member] == Double.POSITIVE_INFINITY) {
      endBatch();
    }
    return iterationLength / fastestNanos[member];
  }

  private void endBatch() {
    for (int i = 0; i < batchNanos.length; i++) {
      fastestNanos[i] = Math.min(fastestNanos[i], Math.max(1, (double) batchNanos[i] / batchCalls));
    }
    startBatch();
  }

  private void startBatch() {
    Arrays.fill(batchNanos, 0);
    batchCalls = 0;
    batchLength = 0;
  }
}
