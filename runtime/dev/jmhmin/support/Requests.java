package dev.jmhmin.support;

import java.util.List;
import org.junit.platform.engine.DiscoverySelector;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;

/** Asks the JUnit Platform for tests, one at a time and on the calling thread. */
public final class Requests {
  private Requests() {}

  public static LauncherDiscoveryRequestBuilder of(List<? extends DiscoverySelector> selectors) {
    return LauncherDiscoveryRequestBuilder.request()
        .selectors(selectors)
        .configurationParameter("junit.jupiter.execution.parallel.enabled", "false")
        .configurationParameter("junit.vintage.execution.parallel.enabled", "false")
        .configurationParameter("junit.vintage.discovery.issue.reporting.enabled", "false")
        .configurationParameter("junit.platform.reporting.open.xml.enabled", "false");
  }
}
