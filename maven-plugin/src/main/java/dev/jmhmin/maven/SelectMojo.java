package dev.jmhmin.maven;

import java.io.File;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Selects a small JMH suite, and sets the property jmhmin.include to its regex. */
@Mojo(name = "select", aggregator = true, threadSafe = true)
@Execute(phase = LifecyclePhase.PROCESS_TEST_CLASSES)
public class SelectMojo extends CommandMojo {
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

  /** sensitivity, coverage, total-coverage or random. */
  @Flag
  @Parameter(property = "jmhmin.strategy")
  private String strategy;

  /** What to pick from: tests, benchmarks or all. */
  @Flag
  @Parameter(property = "jmhmin.from")
  private String from;

  /** The seed for random picks. */
  @Flag
  @Parameter(property = "jmhmin.seed")
  private Long seed;

  /** Also pick tests that use other threads, sleep or wait. */
  @Flag
  @Parameter(property = "jmhmin.allowNoisy")
  private boolean allowNoisy;

  /** Hold the selection in this file steady. */
  @Flag
  @Parameter(property = "jmhmin.keep")
  private File keep;

  /** Watch only the code in these packages. */
  @Flag("package")
  @Parameter(property = "jmhmin.package", alias = "package")
  private List<String> packages;

  /** Pick only from these tests. */
  @Flag
  @Parameter(property = "jmhmin.test")
  private List<String> test;

  /** Never pick these tests. */
  @Flag
  @Parameter(property = "jmhmin.excludeTest")
  private List<String> excludeTest;

  /** How many invocations of one parameterised test are candidates. */
  @Flag
  @Parameter(property = "jmhmin.maxInvocations")
  private Integer maxInvocations;

  /** How many cases of one hand-written benchmark are candidates. */
  @Flag
  @Parameter(property = "jmhmin.maxCases")
  private Integer maxCases;

  /** A test that takes longer than this is too slow. */
  @Flag
  @Parameter(property = "jmhmin.maxTestTime")
  private String maxTestTime;

  /** A test that takes longer than this hangs. */
  @Flag
  @Parameter(property = "jmhmin.testTimeout")
  private String testTimeout;

  /** How many JVMs to run at once. */
  @Flag
  @Parameter(property = "jmhmin.jobs")
  private Integer jobs;

  /** Ignore the stored trace. */
  @Flag
  @Parameter(property = "jmhmin.retrace")
  private boolean retrace;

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
    String include = jmhmin("select", SelectMojo.class, Collections.emptyList()).get(0);
    session
        .getProjects()
        .forEach(project -> project.getProperties().put("jmhmin.include", include));
  }
}
