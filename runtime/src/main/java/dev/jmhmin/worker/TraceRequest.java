package dev.jmhmin.worker;

import java.util.List;

/**
 * Asks a worker to trace one top-level class, with tests or with benchmarks. {@code
 * src/jvm/trace/messages.rs} explains the fields.
 */
public final class TraceRequest {
  public final List<String> classes;
  public final List<String> excludedByBuild;
  public final String tagCondition;
  public final List<String> onlyIds;
  public final List<String> onlyMethods;
  public final TestFilter filter;
  public final List<String> done;
  public final List<FatalContainer> fatalContainers;
  public final long maxInvocations;
  public final long slowMillis;
  public final boolean stopsSlowTests;
  public final boolean stopsNoisyTests;
  public final long hangMillis;
  public final String benchmarkList;
  public final long maxCases;
  public final List<String> forkArguments;

  /** Names a container of tests that took an earlier JVM down, and says how. */
  public static final class FatalContainer {
    public final String uniqueId;
    public final String reason;
    public final String detail;

    private FatalContainer(Request request) {
      uniqueId = request.text("unique_id");
      reason = request.text("reason");
      detail = request.text("detail");
    }
  }

  TraceRequest(Request request) {
    classes = request.texts("classes");
    excludedByBuild = request.texts("excluded_by_build");
    tagCondition = request.textOr("tag_condition", "");
    onlyIds = request.texts("only_ids");
    onlyMethods = request.texts("only_methods");
    filter = new TestFilter(request.texts("wanted"), request.texts("excluded"));
    done = request.texts("done");
    fatalContainers = request.objects("fatal_containers", FatalContainer::new);
    maxInvocations = request.integer("max_invocations");
    slowMillis = request.integer("slow_ms");
    stopsSlowTests = request.flag("stops_slow_tests");
    stopsNoisyTests = request.flag("stops_noisy_tests");
    hangMillis = request.integer("hang_ms");
    benchmarkList = request.textOr("benchmark_list", null);
    maxCases = request.integer("max_cases");
    forkArguments = request.texts("fork_arguments");
  }
}
