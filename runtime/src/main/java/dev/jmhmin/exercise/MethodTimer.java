package dev.jmhmin.exercise;

import dev.jmhmin.cost.Stopwatch;
import dev.jmhmin.grow.Growth;
import dev.jmhmin.grow.TestRun;
import dev.jmhmin.support.CorePinning;
import dev.jmhmin.worker.Channel;
import dev.jmhmin.worker.Failures;
import dev.jmhmin.worker.Watchdog;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Calls one generated benchmark for a short turn on each request, and reports the time or the bytes
 * of the methods that have a {@link Stopwatch}. Its arguments name the class, its method and any
 * {@link Growth}.
 */
public final class MethodTimer {
  /** Sets the length of a batch. Most such batches escape interruption, even on a busy machine. */
  private static final long BATCH_NANOS = 200_000;

  /** Sets how often an empty pair of probes runs after each batch, to find what the probes add. */
  private static final int EMPTY_CALLS = 64;

  private final Channel channel = new Channel();
  private final CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
  private GeneratedBenchmark benchmark;
  private int turns;

  /** These two are null unless the test's inputs are grown. */
  private final Growth growth;

  private TestRun asWritten;

  private MethodTimer(Growth growth) {
    this.growth = growth;
  }

  public static void main(String[] args) {
    new MethodTimer(args.length > 2 ? new Growth(args[2]) : null).serve(args[0], args[1]);
  }

  private void serve(String className, String method) {
    // jmhmin keeps the time limit, so the watchdog only reports an exit.
    new Watchdog(cause -> channel.send("failed", "detail", "it ended its JVM"));
    emptyCall();
    channel.greet();
    while (true) {
      Long millis =
          channel.next(
              request -> {
                long length = request.integer("turn_ms");
                return request.flag("ends") ? null : length;
              });
      try {
        if (millis == null) {
          benchmark.fixture("afterTrial");
          channel.send("ended");
          continue;
        }
        if (benchmark == null) {
          benchmark = new GeneratedBenchmark(className, method);
          benchmark.fixture("beforeTrial");
          // A grown run is compared with the second run as written, as it was when it was counted.
          for (int run = 0; growth != null && run < 2; run++) {
            asWritten = new TestRun();
            asWritten.run(benchmark::callWithFixtures);
          }
        }
        // Classes that ask for the number of cores have done so in the first turn.
        if (turns++ == 1) {
          CorePinning.pinCurrentThread();
        }
        takeTurn(TimeUnit.MILLISECONDS.toNanos(millis));
      } catch (Throwable e) {
        Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
        channel.send("failed", "detail", Failures.describe(cause));
      }
    }
  }

  /** Reports the median batch. A turn of no length makes one call, and includes any set-up. */
  private void takeTurn(long nanos) throws ReflectiveOperationException {
    List<Double> amounts = new ArrayList<>();
    long allEntries = 0;
    long start = System.nanoTime();
    do {
      long batchStart = System.nanoTime();
      long calls = 0;
      do {
        Stopwatch.beginTest();
        callOnce();
        calls++;
      } while (System.nanoTime() - batchStart < Math.min(BATCH_NANOS, nanos));
      long amount = Stopwatch.takeAmount();
      long entries = Stopwatch.takeEntries();
      amounts.add((amount - (nanos > 0 ? entries * emptyCall() : 0)) / calls);
      allEntries += entries;
    } while (System.nanoTime() - start < nanos);
    Collections.sort(amounts);
    channel.send(
        "turn",
        "amount",
        amounts.get(amounts.size() / 2),
        "entries",
        allEntries,
        "compiler_ms",
        compiler == null ? 0 : compiler.getTotalCompilationTime());
  }

  private void callOnce() throws ReflectiveOperationException {
    if (growth == null) {
      benchmark.callWithFixtures();
    } else if (new TestRun(growth, asWritten).run(benchmark::callWithFixtures)
        != TestRun.Ending.FINISHED) {
      throw new IllegalStateException("it does not finish with its grown input");
    }
  }

  /** Returns what the stopwatch shows for a method that does nothing. */
  private static double emptyCall() {
    Stopwatch.beginTest();
    for (int i = 0; i < EMPTY_CALLS; i++) {
      Stopwatch.enter();
      Stopwatch.exit();
    }
    return (double) Stopwatch.takeAmount() / Stopwatch.takeEntries();
  }
}
