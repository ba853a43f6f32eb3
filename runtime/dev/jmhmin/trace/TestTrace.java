package dev.jmhmin.trace;

import dev.jmhmin.plan.Plans;
import dev.jmhmin.plan.Value;
import dev.jmhmin.recorder.Calls;
import dev.jmhmin.recorder.Initialisers;
import dev.jmhmin.recorder.Tally;
import dev.jmhmin.worker.Findings;
import dev.jmhmin.worker.Recording;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;

/** All that the runs of one test have shown. */
final class TestTrace {
  final String uniqueId;
  final TestName name;
  final BitSet touched = new BitSet();
  final Recording recording = new Recording();

  List<Value> arguments = Collections.emptyList();
  int runs;
  boolean loadedManyClasses;

  private Tally first;
  private Tally last;
  private long nanos = Long.MAX_VALUE;
  private long wallNanos = Long.MAX_VALUE;

  TestTrace(String uniqueId, TestName name) {
    this.uniqueId = uniqueId;
    this.name = name;
  }

  void add(Tally run, boolean passed) {
    if (passed) {
      recording.take(run);
    }
    run.calls = null;
    runs++;
    first = first == null ? run : first;
    last = run;
    touched.or(run.touched);
    nanos = Math.min(nanos, timeOf(run));
    wallNanos = Math.min(wallNanos, run.wallNanos);
  }

  /** A second run gives the steady state. A third, if cheap and harmless, gives a better time. */
  boolean needsAnotherRun(long slowNanos) {
    if (runs == 1) {
      long hopeless = last.waits ? slowNanos : 10 * slowNanos;
      return wallNanos <= hopeless || loadedManyClasses;
    }
    return runs == 2 && wallNanos <= slowNanos / 10 && !last.leftTheJvm();
  }

  /** Tells later tests that they rely on what only this one's first run did, to fill caches. */
  void shareLazySetUp(int[] classOf) {
    for (int method : first.counts.keySet()) {
      if (!last.touched.get(method)) {
        Initialisers.addLazy(classOf[method], method);
      }
    }
  }

  /** Of the last run if all passed. Otherwise of the first, which is the one that a build sees. */
  Object usage(boolean passed) {
    return runs == 0 ? null : Findings.usage(passed ? last : first, passed ? nanos : timeOf(first));
  }

  /** Under a custom runner, test code may run where no span opens. */
  private static long timeOf(Tally run) {
    return run.ownNanos > 0 ? run.ownNanos : run.wallNanos;
  }

  Object passed() {
    if (Calls.ON) {
      // A plan would spell out the test's arguments.
      return Findings.passed(last, nanos, wallNanos, Plans.throughEngine("it was not planned"));
    }
    Object call =
        name.source == null
            ? Plans.throughEngine("its engine names no method")
            : Plans.of(uniqueId, name.classes, name.source, name.invocation, arguments);
    return Findings.passed(last, nanos, wallNanos, call);
  }
}
