// This file is generated from the binary's flags. Do not edit it, but run:
// UPDATE_GENERATED=1 cargo test --test generated
package dev.jmhmin.gradle;

import dev.jmhmin.model.Binary;
import java.io.IOException;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.UntrackedTask;
import org.gradle.api.tasks.options.Option;

/** Runs {@code jmhmin merge}. */
@UntrackedTask(because = "It is run for what it prints, and the binary reuses what it can")
public abstract class MergeTask extends CommandTask {
  @Override
  void setDefaultDescription() {
    setDescription(
        "Join the shards of a run, a check, a history, an evaluation or a contest, and"
            + " give what one machine would have given.");
  }

  @Input
  @Optional
  @Option(
      option = "files",
      description =
          "The file of each shard of one `run`, `check`, `history`, `evaluate` or `contest run`.")
  public abstract ListProperty<String> getFiles();

  @Input
  @Optional
  @Option(
      option = "merge-results",
      description = "Where to write the JSON or CSV that one run would have written.")
  public abstract Property<String> getMergeResults();

  @Input
  @Optional
  @Option(
      option = "store",
      description = "The store to which the counts of a history's shards are added.")
  public abstract Property<String> getStore();

  @Input
  @Optional
  @Option(
      option = "format",
      description =
          "How to print the result. Values: text, json, markdown, csv, junit. Default: `text`.")
  public abstract Property<String> getFormat();

  @Override
  Binary.CommandLine commandLine() throws IOException {
    Binary.CommandLine line = new Binary.CommandLine("merge");
    line.require("files", getFiles().getOrNull());
    line.positional(getFiles().getOrNull());
    line.flag("results", getMergeResults().getOrNull());
    line.flag("store", getStore().getOrNull());
    line.flag("format", getFormat().getOrNull());
    return line;
  }
}
