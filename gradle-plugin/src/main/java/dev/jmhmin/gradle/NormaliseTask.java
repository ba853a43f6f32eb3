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

/** Runs {@code jmhmin normalise}. */
@UntrackedTask(because = "It is run for what it prints, and the binary reuses what it can")
public abstract class NormaliseTask extends CompiledCodeTask {
  @Override
  void setDefaultDescription() {
    setDescription(
        "Freeze a project in a standard layout that builds, tests and benchmarks with only"
            + " a JDK and Ant.");
  }

  @Input
  @Optional
  @Option(
      option = "into",
      description =
          "The folder of normalised projects, in which each module gets a folder of its name.")
  public abstract Property<String> getInto();

  @Input
  @Optional
  @Option(
      option = "copy",
      description = "Copy the jars into each project, in place of links into a shared store.")
  public abstract Property<Boolean> getCopy();

  @Input
  @Optional
  @Option(
      option = "verify",
      description =
          "Run the tests of the original and of the copy, and exit with 1 if any ends differently.")
  public abstract Property<Boolean> getVerify();

  @Input
  @Optional
  @Option(
      option = "format",
      description = "How to print the result. Values: text, json. Default: `text`.")
  public abstract Property<String> getFormat();

  @Override
  Binary.CommandLine commandLine() throws IOException {
    Binary.CommandLine line = new Binary.CommandLine("normalise");
    line.require("into", getInto().getOrNull());
    line.positional(projectFolder());
    line.flag("into", getInto().getOrNull());
    line.flag("copy", getCopy().getOrNull());
    line.flag("verify", getVerify().getOrNull());
    line.flag("format", getFormat().getOrNull());
    line.flag("out", getOut().getOrNull());
    line.flag("jars", getJars().getOrNull());
    line.flag("extra-tests", getExtraTests().getOrNull());
    line.flag("asm", getAsm().getOrNull());
    line.flag("test-task", getTestTask().getOrNull());
    line.flag("not-production", getNotProduction().getOrNull());
    return line;
  }
}
