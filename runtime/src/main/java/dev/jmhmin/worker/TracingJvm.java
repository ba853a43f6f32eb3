package dev.jmhmin.worker;

import dev.jmhmin.model.Json;
import dev.jmhmin.recorder.FeatureCounter;
import dev.jmhmin.recorder.Recorder;
import dev.jmhmin.recorder.RunRecord;
import dev.jmhmin.recorder.TestSession;
import dev.jmhmin.recorder.ThreadTracker;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.BitSet;
import java.util.HashSet;
import java.util.Set;
import java.util.function.Supplier;

/**
 * Runs a worker JVM that traces one class on each request, whether the class holds tests or
 * benchmarks.
 */
public final class TracingJvm {
  /** Traces one class. */
  public interface Job {
    void trace(TracingJvm jvm, TraceRequest request);
  }

  public final Channel channel = new Channel();
  public final SymbolTable symbols = new SymbolTable();
  public final TraceJson traceJson = new TraceJson(symbols);
  public final JvmDefaults defaults = new JvmDefaults(CountingOutput::install);
  public final BusyThreadTimer busyThreads = new BusyThreadTimer();

  /** Names the classes whose constructors start a test. */
  public final Set<String> testClasses = new HashSet<>();

  /** Records what runs outside any test. */
  public RunRecord fixtures;

  public long fixtureNanos;

  /** Holds what the running test has touched in earlier runs, or null between tests. */
  public volatile BitSet touchedEarlier;

  private final Watchdog watchdog = new Watchdog(this::reportDeath);
  private long hangMillis;

  private TracingJvm() throws IOException {}

  /** Answers requests until jmhmin closes the channel, and never returns. */
  public static void serve(Supplier<Job> job) {
    PrintStream err = System.err;
    try {
      TestSession.waitCount = TracingJvm::waitCount;
      waitCount();
      if (FeatureCounter.ENABLED) {
        countAllocation();
      }
      new TracingJvm().serve(job.get());
    } catch (IOException | RuntimeException | Error e) {
      e.printStackTrace(err);
      Runtime.getRuntime().halt(1);
    }
  }

  /** Tells jmhmin whom to blame if the JVM dies now, and restarts the time limit. */
  public void report(String uniqueId, String test) {
    watchdog.allow(hangMillis);
    channel.send("at", "unique_id", uniqueId, "test", test);
  }

  /**
   * Ends the JVM at once, and blames the place that was last reported. The cause is {@code fails}
   * or {@code disabled}.
   */
  public void halt(String cause, String detail) {
    reportDeath(Json.object(cause, detail));
    Runtime.getRuntime().halt(1);
  }

  private void serve(Job job) {
    channel.greet();
    while (true) {
      TraceRequest request = channel.next(TraceRequest::new);
      hangMillis = request.hangMillis;
      testClasses.clear();
      fixtures = TestSession.beginClass(testClasses);
      fixtureNanos = 0;
      report(null, null);
      try {
        job.trace(this, request);
      } catch (RuntimeException | Error e) {
        // Engines rethrow what they can't recover from, such as an OutOfMemoryError.
        halt("fails", Failures.describe(e));
      }
      watchdog.allow(0);
      while (!Recorder.PROBLEMS.isEmpty()) {
        channel.send("warning", "text", Recorder.PROBLEMS.remove());
      }
      TestSession.endFixtures();
      channel.send(
          "finished",
          "fixtures",
          traceJson.reach(fixtures.touched),
          "fixture_nanos",
          fixtureNanos,
          "racing_nanos",
          busyThreads.takeNanos(),
          "instructions",
          Recorder.takeInstructions(),
          "untraced",
          Recorder.UNTRACED,
          "retire",
          ThreadTracker.anyLeftRunning());
    }
  }

  private void reportDeath(Object cause) {
    if (fixtures == null) {
      return;
    }
    BitSet touched = new BitSet();
    if (touchedEarlier != null) {
      touched.or(touchedEarlier);
      touched.or(TestSession.endTest().touched);
    }
    TestSession.endFixtures();
    channel.send(
        "dying",
        "cause",
        cause,
        "reach",
        traceJson.reach(touched),
        "fixtures",
        traceJson.reach(fixtures.touched));
  }

  @SuppressWarnings("deprecation") // Thread.threadId() needs Java 19.
  private static void countAllocation() {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    if (threads instanceof com.sun.management.ThreadMXBean) {
      com.sun.management.ThreadMXBean counter = (com.sun.management.ThreadMXBean) threads;
      FeatureCounter.allocatedBytes = thread -> counter.getThreadAllocatedBytes(thread.getId());
    }
  }

  @SuppressWarnings("deprecation") // Thread.threadId() needs Java 19.
  private static long waitCount() {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    return threads.getThreadInfo(Thread.currentThread().getId()).getWaitedCount();
  }
}
