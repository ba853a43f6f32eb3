// This file is generated from the binary's flags. Do not edit it, but run:
// UPDATE_GENERATED=1 cargo test --test generated
package dev.jmhmin.maven;

import dev.jmhmin.model.Binary;
import java.io.File;
import java.io.IOException;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/** Give a verdict for each benchmark in two of JMH's result files. */
@Mojo(name = "compare", aggregator = true, threadSafe = true, requiresProject = false)
public class CompareMojo extends CommandMojo {
  /** JMH's results before the change: JSON, CSV, SCSV, its text table or its console log. */
  @Parameter(property = "jmhmin.before")
  File before;

  /** JMH's results after the change, in any of the same formats. */
  @Parameter(property = "jmhmin.after")
  File after;

  /** How to print the result. Values: text, json, markdown, csv, junit. Default: `text`. */
  @Parameter(property = "jmhmin.format")
  String format;

  /** Also write comparison.json into this folder. */
  @Parameter(property = "jmhmin.out")
  File out;

  /** What counts as slower. Values: forks, errors, stdev. Default: forks. */
  @Parameter(property = "jmhmin.rule")
  String rule;

  /**
   * For the rule `errors`: how many times the sum of the two errors the throughput must fall by.
   * Default: 5.
   */
  @Parameter(property = "jmhmin.errorFactor")
  String errorFactor;

  /** The smallest slowdown that counts as a regression. Default: 10%. */
  @Parameter(property = "jmhmin.threshold")
  String threshold;

  /**
   * The smallest rise in allocated bytes that counts as a regression. Default: 100%, or --threshold
   * if that is larger.
   */
  @Parameter(property = "jmhmin.allocationThreshold")
  String allocationThreshold;

  /** Exit with 1 also when something does more work, is inconclusive or is not checked. */
  @Parameter(property = "jmhmin.strict")
  boolean strict;

  @Override
  void perform() throws IOException, InterruptedException {
    Binary.CommandLine line = new Binary.CommandLine("compare");
    line.require("before", given("before", this.before));
    line.require("after", given("after", this.after));
    line.positional(given("before", this.before));
    line.positional(given("after", this.after));
    line.positional(projectFolder());
    line.flag("format", given("format", this.format));
    line.flag("out", given("out", this.out));
    line.flag("rule", given("rule", this.rule));
    line.flag("error-factor", given("errorFactor", this.errorFactor));
    line.flag("threshold", given("threshold", this.threshold));
    line.flag("allocation-threshold", given("allocationThreshold", this.allocationThreshold));
    line.flag("strict", given("strict", this.strict));
    runBinary(line);
  }
}
