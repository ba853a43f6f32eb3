package dev.jmhmin.exercise;

import dev.jmhmin.cost.CallProfile;
import dev.jmhmin.cost.ThreadCalls;
import dev.jmhmin.cost.WorkLimit;
import dev.jmhmin.grow.BenchmarkStatements;
import dev.jmhmin.grow.GrowableCalls;
import dev.jmhmin.grow.Growth;
import dev.jmhmin.grow.ResultSizes;
import dev.jmhmin.grow.TestRun;
import dev.jmhmin.model.Json;
import dev.jmhmin.support.Console;
import dev.jmhmin.worker.Channel;
import dev.jmhmin.worker.JvmDefaults;
import dev.jmhmin.worker.Request;
import dev.jmhmin.worker.Watchdog;
import java.util.List;
import java.util.Locale;

/**
 * Counts the cost of one generated benchmark on each request, with its inputs grown in some ways.
 */
public final class GrowingJvm {
  private final Channel channel = new Channel();
  private final JvmDefaults defaults = new JvmDefaults(Console::discard);

  /** Sends nothing, since writing is forbidden in a grown run. jmhmin sees the JVM end. */
  private final Watchdog watchdog = new Watchdog(cause -> {});

  /** Asks for some runs of one test. {@code src/jvm/growing.rs} explains the fields. */
  private static final class GrowRequest {
    final String benchmarkClass;
    final String method;
    final String testClass;
    final List<String> growths;
    final long workLimit;
    final boolean explains;
    final long setUpMillis;
    final long runMillis;

    GrowRequest(Request request) {
      benchmarkClass = request.text("benchmark_class");
      method = request.text("method");
      testClass = request.text("test_class");
      growths = request.texts("growths");
      workLimit = request.integer("work_limit");
      explains = request.flag("explains");
      setUpMillis = request.integer("set_up_ms");
      runMillis = request.integer("run_ms");
    }
  }

  private GrowingJvm() {}

  public static void main(String[] args) {
    ThreadCalls.blockedCount = thread -> 0;
    GrowingJvm jvm = new GrowingJvm();
    jvm.channel.greet();
    while (true) {
      try {
        jvm.answer(jvm.channel.next(GrowRequest::new));
      } catch (ReflectiveOperationException | LinkageError e) {
        // A test whose class can't be set up gets no runs.
      }
      jvm.watchdog.allow(0);
      jvm.defaults.restore();
      jvm.channel.send("finished");
    }
  }

  private void answer(GrowRequest request) throws ReflectiveOperationException {
    watchdog.allow(request.setUpMillis);
    GeneratedBenchmark benchmark = new GeneratedBenchmark(request.benchmarkClass, request.method);
    benchmark.fixture("beforeTrial");
    // The first run initialises classes and fills caches, which may call other methods.
    new TestRun().run(benchmark::callWithFixtures);
    TestRun asWritten = new TestRun();
    GrowableCalls calls = new GrowableCalls(asWritten);
    asWritten.run(benchmark::callWithFixtures);
    channel.send("started", "callees", calls.describe());
    for (String growth : request.growths) {
      watchdog.allow(request.runMillis);
      TestRun grown = new TestRun(new Growth(growth), asWritten);
      ResultSizes sizes = request.explains ? new ResultSizes(grown) : null;
      Object run = count(request, benchmark, grown);
      Object statements = null;
      Long resultSize = null;
      if (request.explains) {
        resultSize = sizes.total(request.workLimit);
        TestRun again = new TestRun(new Growth(growth), asWritten);
        BenchmarkStatements written =
            new BenchmarkStatements(again, Class.forName(request.testClass));
        count(request, benchmark, again);
        statements = written.describe();
      }
      channel.send("ran", "run", run, "statements", statements, "result_size", resultSize);
    }
    watchdog.allow(request.setUpMillis);
    benchmark.fixture("afterTrial");
  }

  private static Object count(GrowRequest request, GeneratedBenchmark benchmark, TestRun run) {
    ThreadCalls.moveInto(new CallProfile(false));
    WorkLimit.set(request.workLimit);
    TestRun.Ending ending = run.run(benchmark::callWithFixtures);
    long work = request.workLimit - WorkLimit.left();
    WorkLimit.set(Long.MAX_VALUE);
    CallProfile profile = new CallProfile(request.explains);
    ThreadCalls.moveInto(profile);
    return Json.object(
        "ending",
        ending.name().toLowerCase(Locale.ROOT),
        "course",
        run.results().course(),
        "values",
        run.results().values(),
        "work",
        work,
        "work_by_call",
        run.workByCall(),
        "profile",
        profile.describe());
  }
}
