package dev.jmhmin.maven;

import java.io.File;
import java.io.IOException;
import java.util.List;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Selects a small JMH suite, and sets the property jmhmin.include to its regex. */
@Mojo(name = "select", aggregator = true, threadSafe = true)
@Execute(phase = LifecyclePhase.PROCESS_TEST_CLASSES)
public class SelectMojo extends TracingMojo {
  /** The most benchmarks to pick. */
  @Flag
  @Parameter(property = "jmhmin.count")
  private Integer count;

  /** Pick as many as run in this time, such as 10m. */
  @Flag
  @Parameter(property = "jmhmin.budget")
  private String budget;

  /** Pick until this share of the reachable methods is watched, such as 90%. */
  @Flag
  @Parameter(property = "jmhmin.cover")
  private String cover;

  /** The most tests that one benchmark calls. */
  @Flag
  @Parameter(property = "jmhmin.bundle")
  private Integer bundle;

  /** Measure the picks briefly, and replace the unstable ones. */
  @Flag
  @Parameter(property = "jmhmin.screen")
  private boolean screen;

  /** sensitivity, coverage, total-coverage, loc, loops, cyclomatic, combined or random. */
  @Flag
  @Parameter(property = "jmhmin.strategy")
  private String strategy;

  /** Pick for the methods that changed since this Git revision. */
  @Flag
  @Parameter(property = "jmhmin.since")
  private String since;

  /** The seed for random picks. */
  @Flag
  @Parameter(property = "jmhmin.seed")
  private Long seed;

  /** Hold the selection in this file steady. */
  @Flag
  @Parameter(property = "jmhmin.keep")
  private File keep;

  /** Pick only from the tests whose time and features fit this condition. */
  @Flag
  @Parameter(property = "jmhmin.where")
  private String where;

  /** Also write the report on the features of all tests. */
  @Flag
  @Parameter(property = "jmhmin.features")
  private boolean features;

  /** In static metrics, let a virtual call reach every override. */
  @Flag
  @Parameter(property = "jmhmin.overrides")
  private boolean overrides;

  /** The weights of loc, loops and cyclomatic in combined, such as 2,1,1. */
  @Flag
  @Parameter(property = "jmhmin.weights")
  private String weights;

  /** Forks for each benchmark. */
  @Flag
  @Parameter(property = "jmhmin.forks")
  private Integer forks;

  /** Warm-up iterations in each fork. */
  @Flag
  @Parameter(property = "jmhmin.warmups")
  private Integer warmups;

  /** Measured iterations in each fork. */
  @Flag
  @Parameter(property = "jmhmin.iterations")
  private Integer iterations;

  /** The length of an iteration. */
  @Flag
  @Parameter(property = "jmhmin.iterationTime")
  private String iterationTime;

  /** Use the JMH settings of hand-written benchmarks, not the short ones. */
  @Flag
  @Parameter(property = "jmhmin.annotated")
  boolean annotated;

  @Override
  void perform() throws IOException, InterruptedException {
    // Always, since jmhmin.toml may be what names a base.
    List<String> base = BaseBuild.flags(session);
    String include = jmhmin("select", base, SelectMojo.class, TracingMojo.class).get(0);
    session
        .getProjects()
        .forEach(project -> project.getProperties().put("jmhmin.include", include));
  }
}
