package dev.jmhmin.trace;

import dev.jmhmin.plan.CapturedArgument;
import dev.jmhmin.recorder.CallRecorder;
import dev.jmhmin.recorder.RunRecord;
import dev.jmhmin.recorder.TestSession;
import dev.jmhmin.worker.Failures;
import dev.jmhmin.worker.TraceJson;
import dev.jmhmin.worker.TraceRequest;
import dev.jmhmin.worker.TraceRequest.FatalContainer;
import dev.jmhmin.worker.TracingJvm;
import java.lang.management.ManagementFactory;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/**
 * Runs one test class two or three times, and reports each test as soon as its outcome is final.
 */
final class TestClassTracer implements TestExecutionListener {
  /** Matches the unique id of a template or factory, and the number of its child. */
  private static final Pattern INVOCATION = Pattern.compile("(.*)/\\[[\\w-]+:#(\\d+)]");

  private final TracingJvm jvm;
  private final Launcher launcher;
  private final UnfitTestStopper stopper;
  private final TraceRequest request;
  private final long maxInvocations;

  /**
   * Holds the unique ids of the tests that have their outcome, including those from an earlier JVM.
   */
  private final Set<String> done;

  /** Holds the unique ids of the containers that took an earlier JVM down. */
  private final Set<String> fatal = new HashSet<>();

  private final Map<String, TestTrace> pending = new LinkedHashMap<>();
  private final Map<String, Integer> invocations = new HashMap<>();
  private final Deque<String> containers = new ArrayDeque<>();
  private final Set<String> slowMethods = new HashSet<>();
  private final Set<String> ranThisPass = new HashSet<>();

  /** Holds the unique ids of the tests that turned out to hold others, such as a Spock table. */
  private final Set<String> parents = new HashSet<>();

  private DiscoveredTests discovered;

  private TestPlan plan;
  private TestTrace running;
  private int pass;
  private long classesAtStart;

  /** Says that a test has failed after another was stopped, and gets a new JVM to try again. */
  private boolean needsNewJvm;

  TestClassTracer(
      TracingJvm jvm, Launcher launcher, UnfitTestStopper stopper, TraceRequest request) {
    this.stopper = stopper;
    this.jvm = jvm;
    this.launcher = launcher;
    this.request = request;
    maxInvocations = request.maxInvocations;
    done = new HashSet<>(request.done);
  }

  void trace() {
    TestSession.argumentListener = this::capture;
    discovered = new DiscoveredTests(launcher, request);
    jvm.testClasses.addAll(discovered.classes);
    List<String> selected = firstSelection();
    discovered.leftOut.forEach(test -> jvm.channel.send("left_out", "test", test));
    discovered.excludedByBuild.forEach(test -> jvm.channel.send("excluded", "test", test));
    discovered.forbiddenAmong(launcher, selected).ifPresent(this::leaveClassOut);
    for (pass = 1; !selected.isEmpty(); pass++) {
      // Whether there is a third run depends on the clock, and it gives a time free of recording.
      CallRecorder.recordsNextRun = CallRecorder.ENABLED && pass <= 2;
      run(selected);
      selected = new ArrayList<>(pending.keySet());
    }
    pass = 0;
    if (needsNewJvm) {
      jvm.channel.send("needs_jvm", "arguments", request.forkArguments);
    } else {
      rejectUnder("", "disabled", "the engine ran nothing for it");
    }
  }

  private void leaveClassOut(String forbidden) {
    String detail = "its runner can't skip " + forbidden + ", which is excluded";
    jvm.channel.send("warning", "text", request.classes.get(0) + " is left out: " + detail);
    jvm.report(null, null);
    jvm.halt("disabled", detail);
  }

  private List<String> firstSelection() {
    for (FatalContainer container : request.fatalContainers) {
      fatal.add(container.uniqueId);
      rejectUnder(container.uniqueId, container.reason, container.detail);
    }
    List<String> selected = new ArrayList<>();
    if (!request.onlyIds.isEmpty()) {
      selected.addAll(request.onlyIds);
      selected.removeIf(id -> done.contains(id) || fatal.stream().anyMatch(f -> within(id, f)));
      return selected;
    }
    discovered.leaves.forEach(
        (id, name) -> {
          if (withinCap(id, name)) {
            expand(id, selected);
          }
        });
    return selected;
  }

  /** Names invocations one by one, so that those past the cap and fatal ones never start. */
  private void expand(String id, List<String> selected) {
    if (done.contains(id) || fatal.contains(id)) {
      return;
    }
    Matcher parts = INVOCATION.matcher(id);
    if (parts.matches() && discovered.leaves.containsKey(parts.group(1))) {
      String name = discovered.leaves.get(parts.group(1)) + "[" + parts.group(2) + "]";
      if (discovered.wanted.isExcluded(name)) {
        discovered.leftOut.add(name);
        return;
      }
    }
    boolean holdsDone = done.stream().anyMatch(other -> within(other, id));
    List<String> children = DiscoveredTests.children(id, maxInvocations + 1);
    if (children.isEmpty() || !discovered.leaves.containsKey(id) && !holdsDone) {
      selected.add(id);
    } else {
      children.forEach(child -> expand(child, selected));
    }
  }

  private boolean withinCap(String id, TestName name) {
    if (name.invocation.isEmpty()) {
      return true;
    }
    // Counting alone would start again from 1 in a new JVM.
    boolean numbered = name.invocation.size() == 1 && !discovered.leaves.containsKey(id);
    int count =
        numbered
            ? Integer.parseInt(name.invocation.get(0))
            : invocations.merge(name.withoutInvocation(), 1, Integer::sum);
    if (count == maxInvocations + 1) {
      String detail =
          "this and later invocations are past the cap of " + maxInvocations + " for a method";
      reject(new TestTrace(id, name), "over-cap", detail);
    }
    return count <= maxInvocations;
  }

  private void run(List<String> selected) {
    ranThisPass.clear();
    long before = jvm.fixtures.testCodeNanos;
    launcher.execute(discovered.request(selected), this);
    jvm.defaults.restore();
    jvm.fixtureNanos = jvm.fixtures.testCodeNanos - before;
    long slow = TimeUnit.MILLISECONDS.toNanos(request.slowMillis);
    for (TestTrace test : new ArrayList<>(pending.values())) {
      if (!ranThisPass.contains(test.uniqueId)) {
        reject(test, "passes-once", "the engine did not find it again");
      } else if (!test.needsAnotherRun(slow)) {
        jvm.report(null, null);
        test.shareLazySetUp(jvm.symbols.classOf);
        emit(test, test.usage(true), test.passed());
      }
    }
  }

  @Override
  public void testPlanExecutionStarted(TestPlan started) {
    plan = started;
  }

  @Override
  public void executionStarted(TestIdentifier node) {
    TestSession.runPendingEnd();
    String id = node.getUniqueId();
    if (running != null && within(id, running.uniqueId)) {
      treatRunningTestAsContainer();
    }
    if (discovered.forbidden.containsKey(id)) {
      leaveClassOut(discovered.forbidden.get(id));
    } else if (!isSingleTest(node)) {
      // Vintage announces a class late, and TestNG a method, when its first test is already set up.
      if (containers.isEmpty()
          || !id.matches("\\[engine:(junit-vintage].*|testng].*/\\[method:.*)")) {
        TestSession.endFixtures();
      }
      containers.push(id);
      jvm.report(id, null);
      return;
    }
    running = test(node);
    if (parents.contains(node.getParentId().orElse(null))
        && discovered.wanted.isExcluded(running.name.toString())) {
      leaveClassOut(running.name.toString());
    }
    jvm.report(id, running.name.toString());
    classesAtStart = ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount();
    jvm.busyThreads.beginTest();
    if (pass == 1) {
      running.followsASlowInvocation = slowMethods.contains(running.name.withoutInvocation());
    }
    RunRecord run = TestSession.beginTest(id);
    if (pending.containsKey(id) && running.name.source != null) {
      stopper.watch(request, run, running);
    }
    jvm.touchedEarlier = running.touched;
  }

  private boolean isSingleTest(TestIdentifier node) {
    return node.isTest() && !parents.contains(node.getUniqueId());
  }

  /** Only when a first child starts is it known that an engine reports the children apart. */
  private void treatRunningTestAsContainer() {
    RunRecord run = TestSession.endTest();
    stopper.noteEnd(run);
    jvm.fixtures.touched.or(run.touched);
    parents.add(running.uniqueId);
    containers.push(running.uniqueId);
    pending.remove(running.uniqueId);
    running = null;
    jvm.touchedEarlier = null;
  }

  @Override
  public void executionFinished(TestIdentifier node, TestExecutionResult result) {
    TestSession.runPendingEnd();
    TestSession.pendingEnd = () -> finish(node, result);
    if (!node.isTest() || !node.getUniqueId().startsWith("[engine:testng]")) {
      TestSession.runPendingEnd();
    }
  }

  private void finish(TestIdentifier node, TestExecutionResult result) {
    boolean wasStopped = false;
    if (!isSingleTest(node)) {
      containers.poll();
    } else if (running != null) {
      RunRecord run = TestSession.endTest();
      stopper.noteEnd(run);
      // Where noisy tests are stopped, a lack of cores makes them no longer.
      if (!request.stopsNoisyTests) {
        jvm.busyThreads.endTest(run);
      }
      if (request.stopsSlowTests
          && run.wallNanos > TimeUnit.MILLISECONDS.toNanos(request.slowMillis)) {
        slowMethods.add(running.name.withoutInvocation());
      }
      running.add(run, result.getStatus() == TestExecutionResult.Status.SUCCESSFUL);
      long loaded = ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount();
      running.loadedManyClasses = loaded - classesAtStart > TestTrace.MANY_CLASSES;
      ranThisPass.add(running.uniqueId);
      wasStopped = run.stop != null;
      if (wasStopped) {
        emit(running, running.usage(false), TraceJson.rejected(run.stop.reason, describeStop(run)));
      }
      running = null;
      jvm.touchedEarlier = null;
      Thread.interrupted();
    }
    if (result.getStatus() != TestExecutionResult.Status.SUCCESSFUL && !wasStopped) {
      noteFailure(node.getUniqueId(), result);
    }
    jvm.report(containers.peek(), null);
  }

  private static String describeStop(RunRecord run) {
    String cause = run.stop.reason.equals("noisy") ? "it uses other threads or sleeps, and" : "it";
    return cause + " was stopped after " + TimeUnit.NANOSECONDS.toMillis(run.wallNanos) + " ms";
  }

  private void noteFailure(String id, TestExecutionResult result) {
    boolean aborted = result.getStatus() == TestExecutionResult.Status.ABORTED;
    if (!aborted && stopper.hasStoppedATest && !done.contains(id)) {
      pending.keySet().removeIf(test -> within(test, id));
      needsNewJvm = true;
    } else {
      String detail = result.getThrowable().map(Failures::describe).orElse("no reason given");
      rejectUnder(id, aborted ? "aborted" : "fails", detail);
    }
  }

  @Override
  public void executionSkipped(TestIdentifier node, String reason) {
    TestSession.runPendingEnd();
    TestSession.endFixtures();
    if (node.isTest()) {
      test(node);
    }
    rejectUnder(node.getUniqueId(), "disabled", reason == null ? "" : reason);
  }

  private TestTrace test(TestIdentifier node) {
    String id = node.getUniqueId();
    if (pending.containsKey(id)) {
      return pending.get(id);
    }
    TestName known = discovered.leaves.get(id);
    TestTrace test = new TestTrace(id, known != null ? known : new TestName(plan, node));
    // A runner that can't be filtered also runs tests that nobody asked for.
    boolean wanted =
        known != null
            ? invocationIsWanted(known)
            : !test.name.invocation.isEmpty() && withinCap(id, test.name);
    if (wanted && pass == 1 && !done.contains(id)) {
      pending.put(id, test);
    }
    return test;
  }

  private boolean invocationIsWanted(TestName name) {
    return name.invocation.isEmpty() || Long.parseLong(name.invocation.get(0)) < maxInvocations;
  }

  private void capture(String method, Object[] arguments) {
    TestTrace test = running;
    if (test != null
        && test.name.source != null
        && method.contains("#" + test.name.source.getMethodName() + "(")) {
      test.arguments =
          Arrays.stream(arguments).map(CapturedArgument::new).collect(Collectors.toList());
    }
  }

  private void rejectUnder(String container, String reason, String detail) {
    for (TestTrace test : new ArrayList<>(pending.values())) {
      if (within(test.uniqueId, container)) {
        reject(test, reason, detail);
      }
    }
    List<String> only = request.onlyIds;
    discovered.leaves.forEach(
        (id, name) -> {
          boolean asked = only.isEmpty() || only.stream().anyMatch(one -> within(one, id));
          if (within(id, container)
              && asked
              && invocationIsWanted(name)
              && done.stream().noneMatch(other -> within(other, id))) {
            reject(new TestTrace(id, name), reason, detail);
          }
        });
  }

  private void reject(TestTrace test, String reason, String detail) {
    emit(
        test,
        test.usage(false),
        pass > 1 && !reason.equals("passes-once")
            ? TraceJson.rejected("passes-once", "in run " + pass + ": " + detail)
            : TraceJson.rejected(reason, detail));
  }

  private void emit(TestTrace test, Object usage, Object outcome) {
    pending.remove(test.uniqueId);
    if (done.add(test.uniqueId)) {
      Object trace =
          jvm.traceJson.trace(test.uniqueId, test.name.toString(), outcome, usage, test.touched);
      jvm.channel.send("test", "trace", trace, "recording", test.callTreeFile.describe());
    }
  }

  private static boolean within(String id, String container) {
    return id.startsWith(container);
  }
}
