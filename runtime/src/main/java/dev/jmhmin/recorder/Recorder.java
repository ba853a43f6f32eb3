package dev.jmhmin.recorder;

import java.util.BitSet;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLongArray;

/**
 * Counts calls and instructions. It is on the boot class path, where any class can reach it.
 *
 * <p>Methods and classes are symbols, known by their line in the symbol table. Production methods
 * come first.
 */
public final class Recorder {
  /**
   * Holds a warning for each thing that could not be instrumented. The JVM would swallow these
   * failures.
   */
  public static final Queue<String> PROBLEMS = new ConcurrentLinkedQueue<>();

  /** Maps each class or single method that runs without probes to the cause. */
  public static final Map<String, String> UNTRACED = new ConcurrentHashMap<>();

  private static final int METHODS = Integer.getInteger("jmhmin.methods");
  private static final long[] CALLS = new long[METHODS];
  private static final long[] INSTRUCTIONS = new long[METHODS];
  private static final AtomicLongArray OTHER_THREAD_CALLS = new AtomicLongArray(METHODS);
  private static final AtomicLongArray OTHER_THREAD_INSTRUCTIONS = new AtomicLongArray(METHODS);
  private static final boolean[] TOUCHED = new boolean[Integer.getInteger("jmhmin.symbols")];

  /** Holds the thread that runs the test. It alone uses the counters that are not atomic. */
  static Thread testThread;

  private static long drainedInstructions;

  private Recorder() {}

  /** Counts a call of a production method. A probe calls this. */
  public static void call(int method) {
    touch(method);
    if (Thread.currentThread() == testThread) {
      CALLS[method]++;
    } else if (ThreadTracker.worksForTest()) {
      OTHER_THREAD_CALLS.incrementAndGet(method);
    }
  }

  /** Counts the instructions of a basic block as it starts. A probe calls this. */
  public static void block(int method, int instructions) {
    execute(method, instructions);
  }

  /** Counts instructions that a method has summed up itself. A probe calls this. */
  public static void execute(int method, long instructions) {
    if (Thread.currentThread() == testThread) {
      INSTRUCTIONS[method] += instructions;
    } else {
      executeOnOtherThread(method, instructions);
    }
  }

  /** Does the rare part of {@link #execute}, which is inlined into every basic block. */
  private static void executeOnOtherThread(int method, long instructions) {
    if (ThreadTracker.worksForTest()) {
      // The method may have been entered before the test began.
      set(TOUCHED, method);
      OTHER_THREAD_INSTRUCTIONS.addAndGet(method, instructions);
    }
  }

  /**
   * Records that the test depends on this method or class, on whatever thread. A probe calls this.
   */
  public static void touch(int symbol) {
    set(TOUCHED, symbol);
    if (StaticInitialisers.running > 0) {
      StaticInitialisers.addToRunning(symbol);
    }
  }

  /**
   * Sets a flag unless it is set, since every write takes the cache line away from the test's other
   * threads.
   */
  static void set(boolean[] flags, int flag) {
    if (!flags[flag]) {
      flags[flag] = true;
    }
  }

  /** Returns the instructions that have gone into records since the last call. */
  public static long takeInstructions() {
    long instructions = drainedInstructions;
    drainedInstructions = 0;
    return instructions;
  }

  /** Moves the counts and the touched symbols into a record, and starts again from zero. */
  static void drain(RunRecord record) {
    BitSet touched = record.touched;
    FileReads.drain(touched);
    for (int symbol = 0; symbol < TOUCHED.length; symbol++) {
      if (TOUCHED[symbol]) {
        TOUCHED[symbol] = false;
        touched.set(symbol);
      }
    }
    // An earlier test's thread may have been held up between asking whom it works for and counting.
    int otherThreads = record.ranOnOtherThread || BenchmarkOperations.enabled ? 1 : 0;
    for (int m = touched.nextSetBit(0); m >= 0 && m < METHODS; m = touched.nextSetBit(m + 1)) {
      CoverageRecorder.drain(m, touched);
      long calls = CALLS[m] + otherThreads * OTHER_THREAD_CALLS.getAndSet(m, 0);
      long instructions =
          INSTRUCTIONS[m] + otherThreads * OTHER_THREAD_INSTRUCTIONS.getAndSet(m, 0);
      CALLS[m] = 0;
      INSTRUCTIONS[m] = 0;
      if (calls > 0) {
        record.counts.put(m, new long[] {calls, instructions});
        drainedInstructions += instructions;
      }
    }
  }
}
