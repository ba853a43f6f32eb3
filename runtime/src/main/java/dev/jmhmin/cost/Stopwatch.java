package dev.jmhmin.cost;

import java.lang.management.ManagementFactory;
import java.util.concurrent.atomic.LongAdder;

/** Sums the time or the bytes between the entry and the exit of the outermost timed method. */
public final class Stopwatch {
  private static final boolean READS_BYTES = Boolean.getBoolean("jmhmin.readsBytes");
  private static final com.sun.management.ThreadMXBean THREADS =
      READS_BYTES ? (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean() : null;

  private static final Thread MAIN_THREAD = Thread.currentThread();
  private static final Stopwatch MAIN = new Stopwatch();
  private static final ThreadLocal<Stopwatch> OTHERS =
      new ThreadLocal<Stopwatch>() {
        @Override
        protected Stopwatch initialValue() {
          return new Stopwatch();
        }
      };
  private static final LongAdder AMOUNT_ON_OTHERS = new LongAdder();
  private static final LongAdder ENTRIES_ON_OTHERS = new LongAdder();

  private static long amountOnMain;
  private static long entriesOnMain;

  private int depth;
  private long start;

  private Stopwatch() {}

  public static void enter() {
    Stopwatch watch = current();
    if (watch.depth++ == 0) {
      watch.start = read();
    }
  }

  public static void exit() {
    Stopwatch watch = current();
    if (--watch.depth == 0) {
      long amount = read() - watch.start;
      if (watch == MAIN) {
        amountOnMain += amount;
        entriesOnMain++;
      } else {
        AMOUNT_ON_OTHERS.add(amount);
        ENTRIES_ON_OTHERS.increment();
      }
    }
  }

  /** Forgets a constructor whose call of {@code super} threw, since no handler may cover that. */
  public static void beginTest() {
    MAIN.depth = 0;
  }

  /** Returns the nanoseconds or bytes since the last call of this method. */
  public static long takeAmount() {
    long amount = amountOnMain + AMOUNT_ON_OTHERS.sumThenReset();
    amountOnMain = 0;
    return amount;
  }

  /** Returns the outermost calls of timed methods since the last call of this method. */
  public static long takeEntries() {
    long entries = entriesOnMain + ENTRIES_ON_OTHERS.sumThenReset();
    entriesOnMain = 0;
    return entries;
  }

  private static Stopwatch current() {
    return Thread.currentThread() == MAIN_THREAD ? MAIN : OTHERS.get();
  }

  @SuppressWarnings("deprecation") // Thread.threadId() needs Java 19.
  private static long read() {
    return READS_BYTES
        ? THREADS.getThreadAllocatedBytes(Thread.currentThread().getId())
        : System.nanoTime();
  }
}
