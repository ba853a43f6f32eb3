package dev.jmhmin.count;

import dev.jmhmin.cost.CallProfile;
import dev.jmhmin.cost.ThreadCalls;
import dev.jmhmin.support.Console;
import dev.jmhmin.support.DiscoveryRequests;
import dev.jmhmin.worker.Channel;
import dev.jmhmin.worker.JvmDefaults;
import dev.jmhmin.worker.Request;
import dev.jmhmin.worker.Watchdog;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.engine.TestExecutionResult;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TestExecutionListener;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.core.LauncherFactory;

/** Runs some tests once on each request, and reports the cost of each. */
public final class CountingJvm implements TestExecutionListener {
  private final Channel channel = new Channel();
  private final Watchdog watchdog = new Watchdog(cause -> channel.send("dying", "cause", cause));
  private final JvmDefaults defaults = new JvmDefaults(Console::discard);
  private final Launcher launcher = LauncherFactory.create();

  private CountRequest request;

  /** Holds the cost since the last test ended, or null if the request has no use for it. */
  private CallProfile beforeTest;

  /** Asks for one run of some tests. {@code src/jvm/counting.rs} explains the fields. */
  private static final class CountRequest {
    final List<String> uniqueIds;
    final boolean withFixtures;
    final boolean withAllMethods;
    final long hangMillis;

    CountRequest(Request request) {
      uniqueIds = request.texts("unique_ids");
      withFixtures = request.flag("with_fixtures");
      withAllMethods = request.flag("with_all_methods");
      hangMillis = request.integer("hang_ms");
    }
  }

  private CountingJvm() {}

  @SuppressWarnings("deprecation") // Thread.threadId() needs Java 19.
  public static void main(String[] args) {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    ThreadCalls.blockedCount =
        thread -> {
          ThreadInfo info = threads.getThreadInfo(thread.getId());
          return info == null ? 0 : info.getBlockedCount();
        };
    CountingJvm jvm = new CountingJvm();
    jvm.channel.greet();
    while (true) {
      jvm.answer(jvm.channel.next(CountRequest::new));
    }
  }

  private void answer(CountRequest next) {
    request = next;
    watchdog.allow(request.hangMillis);
    ThreadCalls.moveInto(new CallProfile(false));
    List<DiscoverySelector> together = new ArrayList<>();
    for (String id : request.uniqueIds) {
      DiscoverySelector selector = DiscoverySelectors.selectUniqueId(id);
      // Jupiter runs nothing when it is given several invocations of one class.
      if (id.contains("/[class-template-invocation:")) {
        run(Collections.singletonList(selector));
      } else {
        together.add(selector);
      }
    }
    run(together);
    watchdog.allow(0);
    channel.send("finished");
  }

  private void run(List<DiscoverySelector> selectors) {
    launcher.execute(
        DiscoveryRequests.of(selectors)
            .configurationParameter("junit.jupiter.execution.timeout.mode", "disabled")
            .build(),
        this);
    defaults.restore();
  }

  @Override
  public void executionStarted(TestIdentifier node) {
    if (node.isTest()) {
      watchdog.allow(request.hangMillis);
      channel.send("started", "unique_id", node.getUniqueId());
      CallProfile profile = new CallProfile(request.withAllMethods);
      ThreadCalls.moveInto(profile);
      beforeTest = request.withFixtures ? profile : null;
    }
  }

  @Override
  public void executionFinished(TestIdentifier node, TestExecutionResult result) {
    if (!node.isTest()) {
      return;
    }
    Thread.interrupted();
    CallProfile profile = beforeTest != null ? beforeTest : new CallProfile(request.withAllMethods);
    beforeTest = null;
    ThreadCalls.moveInto(profile);
    watchdog.allow(request.hangMillis);
    if (result.getStatus() == TestExecutionResult.Status.SUCCESSFUL) {
      channel.send("counted", "unique_id", node.getUniqueId(), "profile", profile.describe());
    }
  }
}
