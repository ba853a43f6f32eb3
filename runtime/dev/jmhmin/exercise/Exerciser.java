package dev.jmhmin.exercise;

import dev.jmhmin.support.Console;
import dev.jmhmin.worker.Channel;
import dev.jmhmin.worker.Failures;
import dev.jmhmin.worker.JvmDefaults;
import dev.jmhmin.worker.Watchdog;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Calls a generated benchmark over and over as JMH would, to see that it works and to time it. */
public final class Exerciser {
  /** A batch is long enough for the clock, and short enough that some escape all interference. */
  private static final long BATCH_NANOS = 200_000;

  private static final String SET_UP = "in its class's set-up";

  private final Object benchmark;
  private final Map<String, Method> methods = new HashMap<>();
  private long calls;
  private boolean tearingDown;

  private Exerciser(Class<?> type) throws ReflectiveOperationException {
    benchmark = type.getConstructor().newInstance();
    for (Method method : type.getDeclaredMethods()) {
      methods.put(method.getName(), method);
    }
  }

  public static void main(String[] args) {
    Channel channel = new Channel();
    Watchdog watchdog = new Watchdog((reason, detail) -> channel.send("failed", "detail", detail));
    JvmDefaults defaults = new JvmDefaults(Console::discard);
    channel.send("ready");
    while (true) {
      Channel.Request request = channel.next();
      watchdog.allow(request.number("hang_ms") + request.number("most_ms"));
      Exerciser exerciser = null;
      try {
        exerciser = new Exerciser(Class.forName(request.text("class")));
        channel.send("timed", "nanos", exerciser.time(request));
      } catch (Throwable e) {
        Throwable cause = e instanceof InvocationTargetException ? e.getCause() : e;
        String when = exerciser == null ? SET_UP : exerciser.stage();
        channel.send("failed", "detail", when + ": " + Failures.describe(cause));
      }
      watchdog.allow(0);
      defaults.restore();
    }
  }

  private String stage() {
    return tearingDown ? "in its class's tear-down" : calls == 0 ? SET_UP : "in call " + calls;
  }

  /** The mean time of a call in the fastest batch. */
  private long time(Channel.Request request) throws ReflectiveOperationException {
    Method timed = methods.get(request.text("method"));
    Method before = methods.get("beforeCall");
    Method after = methods.get("afterCall");
    long leastCalls = request.number("least_calls");
    long least = TimeUnit.MILLISECONDS.toNanos(request.number("least_ms"));
    long most = TimeUnit.MILLISECONDS.toNanos(request.number("most_ms"));
    call(methods.get("beforeTrial"));
    timeOne(before, timed, after);
    long start = System.nanoTime();
    long best = Long.MAX_VALUE;
    long elapsed;
    do {
      long nanos = 0;
      long batch = 0;
      long batchStart = System.nanoTime();
      do {
        nanos += timeOne(before, timed, after);
        batch++;
      } while (System.nanoTime() - batchStart < BATCH_NANOS);
      best = Math.min(best, nanos / batch);
      elapsed = System.nanoTime() - start;
    } while (elapsed < least || calls < leastCalls && elapsed < most);
    tearingDown = true;
    call(methods.get("afterTrial"));
    return Math.max(best, 1);
  }

  private long timeOne(Method before, Method timed, Method after)
      throws ReflectiveOperationException {
    calls++;
    call(before);
    long start = System.nanoTime();
    call(timed);
    long nanos = System.nanoTime() - start;
    call(after);
    return nanos;
  }

  private void call(Method method) throws ReflectiveOperationException {
    if (method != null) {
      method.invoke(benchmark);
    }
  }
}
