package dev.jmhmin.recorder;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.TreeMap;

/** What one run of one test did. */
public final class Tally {
  private static final long BATCH_NANOS = 50_000;

  /** Calls and executed instructions by method, on the threads that work for the test. */
  public final Map<Integer, long[]> counts = new TreeMap<>();

  /** The methods and classes used meanwhile, on any thread, and then the marks of coverage. */
  public final BitSet touched = new BitSet();

  /** Time in the test's constructor, fixtures and body: the engine's share is left out. */
  public long ownNanos;

  /** Time from start to finish, with rules and extensions. */
  public long wallNanos;

  /** How many calls of a hand-written benchmark the counts and the time are for. */
  public long operations;

  /** Null unless it is being recorded. */
  public volatile CallTree calls;

  public volatile boolean usesThreads;
  public volatile boolean waits;

  /** Whether another thread has worked for it. */
  volatile boolean helped;

  /** The engine's id of the test. It is not known yet while Jupiter constructs the instance. */
  volatile String test;

  final boolean[] inALine = new boolean[Features.BUILT_IN.length];
  final long openedAt = System.nanoTime();
  final Object testClass;

  private final long[] features = new long[Features.COUNT];
  private long batchNanos;
  private long batchOperations;
  private long fastest = Long.MAX_VALUE;

  Tally(Object testClass) {
    this.testClass = testClass;
  }

  /** At the pace of the fastest batch, which is how generated benchmarks are timed too. */
  public long operationNanos() {
    return fastest == Long.MAX_VALUE ? batchNanos : fastest * operations;
  }

  /** The count of a {@link Feature} by its ordinal, or of one of the user's after those. */
  public synchronized long feature(int feature) {
    return features[feature];
  }

  /** Whether it used a socket, changed a file or started a process. */
  public boolean leftTheJvm() {
    return Arrays.stream(Features.BUILT_IN)
        .anyMatch(feature -> feature.leavesTheJvm() && feature(feature.ordinal()) > 0);
  }

  synchronized void count(int feature, long more) {
    features[feature] += more;
  }

  void addOperation(long nanos) {
    operations++;
    batchOperations++;
    batchNanos += nanos;
    if (batchNanos >= BATCH_NANOS) {
      fastest = Math.min(fastest, batchNanos / batchOperations);
      batchNanos = 0;
      batchOperations = 0;
    }
  }
}
