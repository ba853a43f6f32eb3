// This file is generated from the binary's flags. Do not edit it, but run:
// UPDATE_GENERATED=1 cargo test --test generated
package dev.jmhmin.gradle;

import dev.jmhmin.model.Binary;
import java.io.IOException;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.options.Option;

/** Runs {@code jmhmin compare}. */
@UntrackedTask(because = "It is run for what it prints, and the binary reuses what it can")
public abstract class CompareTask extends CommandTask {
  @Override
  void setDefaultDescription() {
    setDescription("Give a verdict for each benchmark in two of JMH's result files.");
  }

  @Input
  @Optional
  @Option(
      option = "before",
      description =
          "JMH's results before the change: JSON, CSV, SCSV, its text table or its console log.")
  public abstract Property<String> getBefore();

  @Input
  @Optional
  @Option(
      option = "after",
      description = "JMH's results after the change, in any of the same formats.")
  public abstract Property<String> getAfter();

  @Input
  @Optional
  @Option(
      option = "format",
      description =
          "How to print the result. Values: text, json, markdown, csv, junit. Default: `text`.")
  public abstract Property<String> getFormat();

  @Input
  @Optional
  @Option(
      option = "rule",
      description = "What counts as slower. Values: forks, errors, stdev. Default: forks.")
  public abstract Property<String> getRule();

  @Input
  @Optional
  @Option(
      option = "error-factor",
      description =
          "For the rule `errors`: how many times the sum of the two errors the throughput"
              + " must fall by. Default: 5.")
  public abstract Property<String> getErrorFactor();

  @Input
  @Optional
  @Option(
      option = "threshold",
      description = "The smallest slowdown that counts as a regression. Default: 10%.")
  public abstract Property<String> getThreshold();

  @Input
  @Optional
  @Option(
      option = "allocation-threshold",
      description =
          "The smallest rise in allocated bytes that counts as a regression. Default:"
              + " 100%, or --threshold if that is larger.")
  public abstract Property<String> getAllocationThreshold();

  @Input
  @Optional
  @Option(
      option = "strict",
      description =
          "Exit with 1 also when something does more work, is inconclusive or is not checked.")
  public abstract Property<Boolean> getStrict();

  @Override
  Binary.CommandLine commandLine() throws IOException {
    Binary.CommandLine line = new Binary.CommandLine("compare");
    line.require("before", getBefore().getOrNull());
    line.require("after", getAfter().getOrNull());
    line.positional(getBefore().getOrNull());
    line.positional(getAfter().getOrNull());
    line.positional(projectFolder());
    line.flag("format", getFormat().getOrNull());
    line.flag("out", getOut().getOrNull());
    line.flag("rule", getRule().getOrNull());
    line.flag("error-factor", getErrorFactor().getOrNull());
    line.flag("threshold", getThreshold().getOrNull());
    line.flag("allocation-threshold", getAllocationThreshold().getOrNull());
    line.flag("strict", getStrict().getOrNull());
    return line;
  }
}
