package dev.jmhmin.maven;

import java.io.IOException;
import java.util.Collections;
import java.util.List;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Finds the tests and benchmarks that do the same thing. */
@Mojo(name = "redundant", aggregator = true, threadSafe = true)
@Execute(phase = LifecyclePhase.PROCESS_TEST_CLASSES)
public class RedundantMojo extends TracingMojo {
  /** The stages of the pipeline, such as tree3:0.98. */
  @Flag
  @Parameter(property = "jmhmin.stage")
  private List<String> stage;

  /** Record hashes of the calls' arguments, and compare those too. */
  @Flag
  @Parameter(property = "jmhmin.arguments")
  private boolean arguments;

  /** Leave out the methods that more than 80% of the tests call. */
  @Flag
  @Parameter(property = "jmhmin.dropCommon")
  private boolean dropCommon;

  /** Leave out the methods that more than this share of the tests call. */
  @Flag
  @Parameter(property = "jmhmin.commonAbove")
  private String commonAbove;

  /** A test that makes more calls than this is not compared. */
  @Flag
  @Parameter(property = "jmhmin.maxCalls")
  private Integer maxCalls;

  /** Run no test, and refuse a stored trace that no longer holds. */
  @Flag
  @Parameter(property = "jmhmin.stored")
  private boolean stored;

  /** Show where the traces of these two tests part. */
  @Flag
  @Parameter(property = "jmhmin.explain")
  private List<String> explain;

  /** How many groups, and how many subsumed tests, are listed. */
  @Flag
  @Parameter(property = "jmhmin.top")
  private Integer top;

  @Override
  void perform() throws IOException, InterruptedException {
    jmhmin("redundant", Collections.emptyList(), RedundantMojo.class, TracingMojo.class);
  }
}
