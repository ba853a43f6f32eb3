package dev.jmhmin.grow;

import dev.jmhmin.cost.WorkLimit;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** Measures how much a run's calls have returned, since a side that yields more may cost more. */
public final class ResultSizes extends CallListener {
  private final List<Object> results = new ArrayList<>();

  /** Listens to a run that has not started. */
  public ResultSizes(TestRun run) {
    run.tell(this);
  }

  @Override
  void before(MadeCall call, Object[] values) {}

  @Override
  void after(MadeCall call, Object result) {
    results.add(result);
  }

  /**
   * Returns the total length of the results as text, or null if that can't be had within this much
   * work. The text is asked for, since an object's fields may differ between the sides.
   */
  public Long total(long workLimit) {
    Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
    OutsideEffects.forbid();
    WorkLimit.set(workLimit);
    try {
      return results.stream().filter(seen::add).mapToLong(ResultSizes::size).sum();
    } catch (RuntimeException | Error e) {
      return null;
    } finally {
      WorkLimit.set(Long.MAX_VALUE);
      OutsideEffects.allow();
    }
  }

  private static long size(Object result) {
    boolean isArray = result != null && result.getClass().isArray();
    return isArray ? Array.getLength(result) : String.valueOf(result).length();
  }
}
