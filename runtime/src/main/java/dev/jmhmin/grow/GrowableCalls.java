package dev.jmhmin.grow;

import dev.jmhmin.inputs.Way;
import dev.jmhmin.model.Json;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Finds the methods that a test calls, and the ways in which each argument can be grown. */
public final class GrowableCalls extends CallListener {
  /** A test that loops has shown all its kinds of input after this many calls of a method. */
  private static final int MOST_CALLS_LOOKED_AT = 20;

  private final Map<String, Callee> callees = new LinkedHashMap<>();

  private static final class Callee {
    final List<Set<Way>> waysByArgument = new ArrayList<>();
    final List<MadeCall> calls = new ArrayList<>();
  }

  /** Starts to follow a run. */
  public GrowableCalls(TestRun run) {
    run.tell(this);
  }

  /** Returns the methods in the order of their first calls, as {@code Callee} in jmhmin. */
  public List<Object> describe() {
    List<Object> described = new ArrayList<>();
    callees.forEach(
        (name, callee) -> {
          List<Object> arguments = new ArrayList<>();
          for (Set<Way> ways : callee.waysByArgument) {
            List<String> names = new ArrayList<>();
            ways.forEach(way -> names.add(way.name().replace('_', '-').toLowerCase(Locale.ROOT)));
            arguments.add(names);
          }
          described.add(
              Json.object(
                  "name",
                  name,
                  "ways_by_argument",
                  arguments,
                  "has_receiver",
                  callee.calls.stream().anyMatch(call -> call.site.firstArgument == 1),
                  "reaches_change",
                  callee.calls.stream().anyMatch(call -> call.reachesChange)));
        });
    return described;
  }

  @Override
  void before(MadeCall call, Object[] values) {
    Callee callee = callees.computeIfAbsent(call.callee, name -> new Callee());
    callee.calls.add(call);
    int first = call.site.firstArgument;
    for (int at = first; at < values.length && callee.calls.size() <= MOST_CALLS_LOOKED_AT; at++) {
      if (callee.waysByArgument.size() == at - first) {
        callee.waysByArgument.add(EnumSet.noneOf(Way.class));
      }
      Set<Way> ways = callee.waysByArgument.get(at - first);
      for (Way way : Way.values()) {
        if (!ways.contains(way) && way.suits(values[at])) {
          ways.add(way);
        }
      }
    }
  }
}
