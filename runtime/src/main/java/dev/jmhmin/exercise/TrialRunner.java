package dev.jmhmin.exercise;

import dev.jmhmin.support.Console;
import dev.jmhmin.worker.Channel;
import dev.jmhmin.worker.Failures;
import dev.jmhmin.worker.JvmDefaults;
import dev.jmhmin.worker.Request;
import dev.jmhmin.worker.Watchdog;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * Calls a generated benchmark, or the members of a bundle, over and over as JMH would, to see that
 * they work and to time them.
 */
public final class TrialRunner {
  /**
   * Sets the length of a batch: long enough for the clock, and short enough that some batches
   * escape all interference.
   */
  private static final long BATCH_NANOS = 200_000;

  /**
   * Sets the time above which a first call is not repeated. Tracing has already shown that it works
   * a second time.
   */
  private static final long LONG_CALL_NANOS = 4_000_000_000L;

  private final List<GeneratedBenchmark> members = new ArrayList<>();
  private long calls;
  private boolean tearingDown;

  /** Asks for one trial. {@code src/jvm/trial_runner/loops.rs} explains the fields. */
  private static final class TrialRequest {
    final List<BenchmarkName> benchmarks;
    final boolean reloadsClasses;
    final long minMillis;
    final long minCalls;
    final long maxMillis;
    final long hangMillis;

    TrialRequest(Request request) {
      benchmarks = request.objects("benchmarks", BenchmarkName::new);
      reloadsClasses = request.flag("reloads_classes");
      minMillis = request.integer("min_ms");
      minCalls = request.integer("min_calls");
      maxMillis = request.integer("max_ms");
      hangMillis = request.integer("hang_ms");
    }
  }

  /** Names a generated class and its timed method. */
  private static final class BenchmarkName {
    final String className;
    final String method;

    BenchmarkName(Request request) {
      className = request.text("class");
      method = request.text("method");
    }
  }

  private TrialRunner() {}

  public static void main(String[] args) {
    Channel channel = new Channel();
    Watchdog watchdog =
        new Watchdog(
            cause -> channel.send("dying", "cause", cause, "class", GeneratedBenchmark.running));
    JvmDefaults defaults = new JvmDefaults(Console::discard);
    channel.greet();
    while (true) {
      TrialRequest request = channel.next(TrialRequest::new);
      watchdog.allow(request.hangMillis + request.maxMillis);
      TrialRunner trial = new TrialRunner();
      try {
        channel.send("timed", "nanos", trial.time(request));
      } catch (Throwable e) {
        Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
        String detail = trial.stage() + ": " + Failures.describe(cause);
        channel.send("failed", "detail", detail, "class", GeneratedBenchmark.running);
      }
      watchdog.allow(0);
      defaults.restore();
    }
  }

  private String stage() {
    if (tearingDown) {
      return "in its class's tear-down";
    }
    return calls == 0 ? "in its class's set-up" : "in call " + calls;
  }

  /** Returns for each member the mean time of a call in its fastest batch. */
  private List<Long> time(TrialRequest request) throws ReflectiveOperationException {
    long minNanos = TimeUnit.MILLISECONDS.toNanos(request.minMillis);
    long maxNanos = TimeUnit.MILLISECONDS.toNanos(request.maxMillis);
    ClassLoader loader =
        request.reloadsClasses ? new ReloadingClassLoader() : TrialRunner.class.getClassLoader();
    Thread.currentThread().setContextClassLoader(loader);
    for (BenchmarkName name : request.benchmarks) {
      members.add(new GeneratedBenchmark(name.className, name.method, loader));
      members.get(members.size() - 1).fixture("beforeTrial");
    }
    List<Integer> order = IntStream.range(0, members.size()).boxed().collect(Collectors.toList());
    long[] best = new long[members.size()];
    callEach(order, best);
    if (LongStream.of(best).sum() <= LONG_CALL_NANOS) {
      Arrays.fill(best, Long.MAX_VALUE);
      Random random = new Random(0);
      long start = System.nanoTime();
      long elapsed;
      do {
        timeBatch(order, random, best);
        elapsed = System.nanoTime() - start;
      } while (elapsed < minNanos || calls < request.minCalls && elapsed < maxNanos);
    }
    tearingDown = true;
    tearDown("afterTrial");
    return LongStream.of(best)
        .map(nanos -> Math.max(nanos, 1))
        .boxed()
        .collect(Collectors.toList());
  }

  /** Runs one batch of calls, and lowers the best time of each member that was faster in it. */
  private void timeBatch(List<Integer> order, Random random, long[] best)
      throws ReflectiveOperationException {
    long[] nanos = new long[best.length];
    long batch = 0;
    long start = System.nanoTime();
    do {
      callEach(order, nanos);
      batch++;
      Collections.shuffle(order, random);
    } while (System.nanoTime() - start < BATCH_NANOS);
    for (int member = 0; member < best.length; member++) {
      best[member] = Math.min(best[member], nanos[member] / batch);
    }
  }

  /** Calls each member once, and adds its time to its nanoseconds. */
  private void callEach(List<Integer> order, long[] nanos) throws ReflectiveOperationException {
    calls++;
    for (GeneratedBenchmark member : members) {
      member.fixture("beforeCall");
    }
    for (int member : order) {
      nanos[member] += members.get(member).call();
    }
    tearDown("afterCall");
  }

  private void tearDown(String fixture) throws ReflectiveOperationException {
    for (int i = members.size() - 1; i >= 0; i--) {
      members.get(i).fixture(fixture);
    }
  }
}
