package dev.jmhmin.trace;

import dev.jmhmin.plan.CapturedArgument;
import dev.jmhmin.plan.Planners;
import dev.jmhmin.recorder.CallRecorder;
import dev.jmhmin.recorder.RunRecord;
import dev.jmhmin.recorder.StaticInitialisers;
import dev.jmhmin.worker.CallTreeFile;
import dev.jmhmin.worker.TraceJson;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/** Collects what the runs of one test have shown. */
final class TestTrace {
  /**
   * Sets the number of loaded classes above which a first run says little about the test's steady
   * time.
   */
  static final int MANY_CLASSES = 100;

  /**
   * Says how many times the limit a run must take to be too slow even when it is warm and has no
   * probes.
   */
  private static final int HOPELESS_FACTOR = 10;

  /** Says the same for an invocation whose code a slow one before it has warmed up. */
  private static final int HOPELESS_FACTOR_WHEN_WARM = 3;

  final String uniqueId;
  final TestName name;
  final BitSet touched = new BitSet();
  final CallTreeFile callTreeFile = new CallTreeFile();

  List<CapturedArgument> arguments = Collections.emptyList();
  int runs;
  boolean loadedManyClasses;
  boolean followsASlowInvocation;

  private RunRecord first;
  private RunRecord last;
  private long nanos = Long.MAX_VALUE;
  private long wallNanos = Long.MAX_VALUE;

  TestTrace(String uniqueId, TestName name) {
    this.uniqueId = uniqueId;
    this.name = name;
  }

  void add(RunRecord run, boolean passed) {
    if (passed) {
      callTreeFile.save(run);
    }
    run.calls = null;
    runs++;
    first = first == null ? run : first;
    last = run;
    touched.or(run.touched);
    nanos = Math.min(nanos, timeOf(run));
    wallNanos = Math.min(wallNanos, run.wallNanos);
  }

  /**
   * Returns whether to run the test again. A second run gives the steady state. If calls were
   * recorded, a third gives a time without that, provided that it is cheap and harmless.
   */
  boolean needsAnotherRun(long slowNanos) {
    if (runs == 1) {
      long limit = last.waits ? slowNanos : hopelessFactor() * slowNanos;
      return wallNanos <= limit || loadedManyClasses;
    }
    return CallRecorder.ENABLED
        && runs == 2
        && wallNanos <= slowNanos / 10
        && !last.hadExternalEffect();
  }

  /** Returns how many times the limit a run may take before the test is surely too slow. */
  int hopelessFactor() {
    return followsASlowInvocation ? HOPELESS_FACTOR_WHEN_WARM : HOPELESS_FACTOR;
  }

  /** Tells later tests that they rely on what only this one's first run did, to fill caches. */
  void shareLazySetUp(int[] classOf) {
    for (int method : first.counts.keySet()) {
      if (!last.touched.get(method)) {
        StaticInitialisers.addLazy(classOf[method], method);
      }
    }
  }

  /**
   * Describes the last run if all runs passed. Otherwise it describes the first, which is the one
   * that a build sees.
   */
  Object usage(boolean passed) {
    return runs == 0
        ? null
        : TraceJson.usage(passed ? last : first, passed ? nanos : timeOf(first));
  }

  /**
   * Returns the time in test code, or the whole time if no call was timed, as may happen under a
   * custom runner.
   */
  private static long timeOf(RunRecord run) {
    return run.testCodeNanos > 0 ? run.testCodeNanos : run.wallNanos;
  }

  Object passed() {
    if (CallRecorder.ENABLED) {
      // No plan is made, since it would store the test's arguments.
      return TraceJson.passed(last, nanos, wallNanos, Planners.throughEngine("it was not planned"));
    }
    Object call =
        name.source == null
            ? Planners.throughEngine("its engine names no method")
            : Planners.planFor(uniqueId, name.classes, name.source, name.invocation, arguments);
    return TraceJson.passed(last, nanos, wallNanos, call);
  }
}
