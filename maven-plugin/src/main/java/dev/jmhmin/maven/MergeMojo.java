// This file is generated from the binary's flags. Do not edit it, but run:
// UPDATE_GENERATED=1 cargo test --test generated
package dev.jmhmin.maven;

import dev.jmhmin.model.Binary;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/**
 * Join the shards of a run, a check, a history, an evaluation or a contest, and give what one
 * machine would have given.
 */
@Mojo(name = "merge", aggregator = true, threadSafe = true, requiresProject = false)
public class MergeMojo extends CommandMojo {
  /** The file of each shard of one `run`, `check`, `history`, `evaluate` or `contest run`. */
  @Parameter(property = "jmhmin.files")
  List<String> files = new ArrayList<>();

  /** Where to write the JSON or CSV that one run would have written. */
  @Parameter(property = "jmhmin.mergeResults")
  File mergeResults;

  /** The store to which the counts of a history's shards are added. */
  @Parameter(property = "jmhmin.store")
  File store;

  /** How to print the result. Values: text, json, markdown, csv, junit. Default: `text`. */
  @Parameter(property = "jmhmin.format")
  String format;

  @Override
  void perform() throws IOException, InterruptedException {
    Binary.CommandLine line = new Binary.CommandLine("merge");
    line.require("files", given("files", this.files));
    line.positional(given("files", this.files));
    line.flag("results", given("mergeResults", this.mergeResults));
    line.flag("store", given("store", this.store));
    line.flag("format", given("format", this.format));
    runBinary(line);
  }
}
