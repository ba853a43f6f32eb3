package dev.jmhmin.maven;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Reports the threads, sockets, files and more that each test uses, and what it covers. */
@Mojo(name = "features", aggregator = true, threadSafe = true)
@Execute(phase = LifecyclePhase.PROCESS_TEST_CLASSES)
public class FeaturesMojo extends TracingMojo {
  /** Only the tests whose time and features fit this condition. */
  @Flag
  @Parameter(property = "jmhmin.where")
  private String where;

  /** List the methods, lines and branches that each test executes. */
  @Flag
  @Parameter(property = "jmhmin.coverage")
  private boolean coverage;

  /** Only the tests that reach these production classes or methods. */
  @Flag
  @Parameter(property = "jmhmin.reaching")
  private List<String> reaching;

  /** Only the tests of this module. */
  @Flag
  @Parameter(property = "jmhmin.module")
  private String module;

  /** The column whose greatest values come first. */
  @Flag
  @Parameter(property = "jmhmin.sort")
  private String sort;

  @Override
  void perform() throws IOException, InterruptedException {
    jmhmin("features", Collections.emptyList(), FeaturesMojo.class, TracingMojo.class);
  }
}
