package dev.jmhmin.trace;

import dev.jmhmin.model.Json;
import dev.jmhmin.plan.Plans;
import dev.jmhmin.plan.Value;
import dev.jmhmin.recorder.Initialisers;
import dev.jmhmin.recorder.Tally;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** All that the runs of one test have shown. */
final class TestTrace {
  final String uniqueId;
  final TestName name;
  final BitSet touched = new BitSet();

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

  void add(Tally run) {
    runs++;
    first = first == null ? run : first;
    last = run;
    touched.or(run.touched);
    // Under a custom runner, test code may run where no span opens.
    nanos = Math.min(nanos, run.ownNanos > 0 ? run.ownNanos : run.wallNanos);
    wallNanos = Math.min(wallNanos, run.wallNanos);
  }

  /** A second run gives the steady state. A third, where it is cheap, gives a better time. */
  boolean needsAnotherRun(long slowNanos) {
    if (runs == 1) {
      long hopeless = last.waits ? slowNanos : 10 * slowNanos;
      return wallNanos <= hopeless || loadedManyClasses;
    }
    return runs == 2 && wallNanos <= slowNanos / 10;
  }

  /** Tells later tests that they rely on what only this one's first run did, to fill caches. */
  void shareLazySetUp(int[] classOf) {
    for (int method : first.counts.keySet()) {
      if (!last.touched.get(method)) {
        Initialisers.addLazy(classOf[method], method);
      }
    }
  }

  Map<String, Object> passed(int[] classOf) {
    List<List<Long>> counts = new ArrayList<>();
    last.counts.forEach((method, n) -> counts.add(Arrays.asList((long) method, n[0], n[1])));
    Object call =
        name.source == null
            ? Plans.throughEngine("its engine names no method")
            : Plans.of(uniqueId, name.classes, name.source, name.invocation, arguments);
    return describe(
        "passed",
        Json.object(
            "nanos", nanos,
            "wall_nanos", wallNanos,
            "counts", counts,
            "threads", last.usesThreads,
            "waits", last.waits,
            "call", call),
        classOf);
  }

  Map<String, Object> rejected(String reason, String detail, int[] classOf) {
    return describe("rejected", Json.object("reason", reason, "detail", detail), classOf);
  }

  private Map<String, Object> describe(String kind, Object outcome, int[] classOf) {
    return Json.object(
        "unique_id", uniqueId,
        "id", name.toString(),
        "outcome", Json.object(kind, outcome),
        "reach", reach(touched, classOf));
  }

  static Map<String, Object> reach(BitSet touched, int[] classOf) {
    BitSet inherited = Initialisers.closure(touched, classOf);
    inherited.andNot(touched);
    return Json.object("touched", list(touched), "relied_on", list(inherited));
  }

  private static List<Integer> list(BitSet symbols) {
    return symbols.stream().boxed().collect(Collectors.toList());
  }
}
