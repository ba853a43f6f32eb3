package dev.jmhmin.maven;

import java.util.List;
import org.apache.maven.plugins.annotations.Parameter;

/** A goal that traces the tests, and picks from them. */
public abstract class TracingMojo extends CommandMojo {
  /** What to pick from: tests, benchmarks or all. */
  @Flag
  @Parameter(property = "jmhmin.from")
  private String from;

  /** Also pick tests that use threads or sockets, wait, write files or start processes. */
  @Flag
  @Parameter(property = "jmhmin.allowNoisy")
  private boolean allowNoisy;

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
}
