package dev.jmhmin.recorder;

import java.util.Arrays;
import java.util.BitSet;
import java.util.Map;
import java.util.TreeMap;

/** Holds what one run of one test did. */
public final class RunRecord {
  private static final long BATCH_NANOS = 50_000;

  /**
   * Maps each method to its calls and its executed instructions, on the threads that work for the
   * test.
   */
  public final Map<Integer, long[]> counts = new TreeMap<>();

  /**
   * Holds the methods and classes that any thread used during the run, and then the flags of
   * coverage.
   */
  public final BitSet touched = new BitSet();

  /** Holds the time in the test's constructor, fixtures and body, without the engine's share. */
  public long testCodeNanos;

  /** Holds the time from start to finish, with rules and extensions. */
  public long wallNanos;

  /** Says how many calls of a hand-written benchmark the counts and the time are for. */
  public long operations;

  /** Holds the tree of calls, or null if none is recorded. */
  public volatile CallTree calls;

  /** Says why the run was stopped before its end, or is null. */
  public volatile EarlyStop stop;

  public volatile boolean usesThreads;
  public volatile boolean waits;

  /** Says whether another thread has run production code for the test. */
  volatile boolean ranOnOtherThread;

  /**
   * Holds the engine's id of the test. It is not known yet while Jupiter constructs the instance.
   */
  volatile String test;

  final boolean[] isMidLine = new boolean[FeatureCounter.BUILT_IN.length];
  final long openedAt = System.nanoTime();
  final Object testClass;

  private final long[] features = new long[FeatureCounter.COUNT];
  private long batchNanos;
  private long batchOperations;
  private long fastest = Long.MAX_VALUE;

  RunRecord(Object testClass) {
    this.testClass = testClass;
  }

  /**
   * Returns the time of all operations at the pace of the fastest batch, which is how generated
   * benchmarks are timed too.
   */
  public long operationNanos() {
    return fastest == Long.MAX_VALUE ? batchNanos : fastest * operations;
  }

  /**
   * Returns the count of a {@link Feature} by its ordinal. The user's features are numbered after
   * those.
   */
  public synchronized long feature(int feature) {
    return features[feature];
  }

  /** Returns whether the test used a socket, changed a file or started a process. */
  public boolean hadExternalEffect() {
    return Arrays.stream(FeatureCounter.BUILT_IN)
        .anyMatch(feature -> feature.hasExternalEffect() && feature(feature.ordinal()) > 0);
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
