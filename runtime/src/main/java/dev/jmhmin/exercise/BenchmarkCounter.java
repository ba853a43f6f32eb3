package dev.jmhmin.exercise;

import dev.jmhmin.cost.CallProfile;
import dev.jmhmin.cost.ThreadCalls;
import dev.jmhmin.support.Console;
import dev.jmhmin.worker.Channel;
import dev.jmhmin.worker.Failures;
import dev.jmhmin.worker.JvmDefaults;
import dev.jmhmin.worker.Request;
import dev.jmhmin.worker.Watchdog;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;

/** Counts the cost of a few calls of one generated benchmark on each request. */
public final class BenchmarkCounter {
  /** Asks for the counts of one test. {@code src/jvm/benchmark_counter.rs} explains the fields. */
  private static final class CountRequest {
    final String className;
    final String method;
    final long calls;
    final long hangMillis;

    CountRequest(Request request) {
      className = request.text("class");
      method = request.text("method");
      calls = request.integer("calls");
      hangMillis = request.integer("hang_ms");
    }
  }

  private BenchmarkCounter() {}

  public static void main(String[] args) {
    ThreadCalls.blockedCount = thread -> 0;
    Channel channel = new Channel();
    Watchdog watchdog = new Watchdog(cause -> channel.send("dying", "cause", cause));
    JvmDefaults defaults = new JvmDefaults(Console::discard);
    channel.greet();
    while (true) {
      CountRequest request = channel.next(CountRequest::new);
      watchdog.allow(request.hangMillis);
      try {
        channel.send("counted", "profiles", count(request));
      } catch (Throwable e) {
        Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
        channel.send("failed", "detail", Failures.describe(cause));
      }
      watchdog.allow(0);
      defaults.restore();
      // A benchmark that needs all assertions must not turn them on for the classes of later ones.
      BenchmarkCounter.class.getClassLoader().setDefaultAssertionStatus(false);
    }
  }

  private static List<Object> count(CountRequest request) throws ReflectiveOperationException {
    GeneratedBenchmark benchmark = new GeneratedBenchmark(request.className, request.method);
    benchmark.fixture("beforeTrial");
    // The first call initialises classes and fills caches.
    benchmark.callWithFixtures();
    List<Object> profiles = new ArrayList<>();
    for (int call = 0; call < request.calls; call++) {
      benchmark.fixture("beforeCall");
      ThreadCalls.moveInto(new CallProfile(false));
      benchmark.call();
      CallProfile profile = new CallProfile(false);
      ThreadCalls.moveInto(profile);
      benchmark.fixture("afterCall");
      profiles.add(profile.describe());
    }
    benchmark.fixture("afterTrial");
    return profiles;
  }
}
