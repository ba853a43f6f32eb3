package dev.jmhmin.worker;

import dev.jmhmin.model.Json;
import dev.jmhmin.recorder.Initialisers;
import dev.jmhmin.recorder.Tally;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Puts what the recorder found into the form that jmhmin stores. */
public final class Findings {
  private final int[] classOf;

  public Findings(Symbols symbols) {
    classOf = symbols.classOf;
  }

  /** The times are given apart from the last run's counts, since they may be another run's. */
  public static Object passed(Tally last, long nanos, long wallNanos, Object call) {
    List<List<Long>> counts = new ArrayList<>();
    last.counts.forEach((method, n) -> counts.add(Arrays.asList((long) method, n[0], n[1])));
    return Json.object(
        "passed",
        Json.object(
            "nanos", nanos,
            "wall_nanos", wallNanos,
            "operations", Math.max(last.operations, 1),
            "counts", counts,
            "threads", last.usesThreads,
            "waits", last.waits,
            "call", call));
  }

  public static Object rejected(String reason, String detail) {
    return Json.object("rejected", Json.object("reason", reason, "detail", detail));
  }

  public Map<String, Object> trace(String uniqueId, String id, Object outcome, BitSet touched) {
    return Json.object(
        "unique_id", uniqueId, "id", id, "outcome", outcome, "reach", reach(touched));
  }

  public Map<String, Object> reach(BitSet touched) {
    BitSet inherited = Initialisers.closure(touched, classOf);
    inherited.andNot(touched);
    return Json.object("touched", list(touched), "relied_on", list(inherited));
  }

  private static List<Integer> list(BitSet symbols) {
    return symbols.stream().boxed().collect(Collectors.toList());
  }
}
