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

/** Runs {@code jmhmin contest sample}. */
@UntrackedTask(because = "It is run for what it prints, and the binary reuses what it can")
public abstract class ContestSampleTask extends CompiledCodeTask {
  @Override
  void setDefaultDescription() {
    setDescription("Draw classes under test from one or more projects, into a benchmarks.list.");
  }

  @Input
  @Optional
  @Option(
      option = "others",
      description = "Further projects. The settings and the output folder are those of the first.")
  public abstract ListProperty<String> getOthers();

  @Input
  @Optional
  @Option(
      option = "format",
      description = "How to print the result. Values: text, json. Default: `text`.")
  public abstract Property<String> getFormat();

  @Input
  @Optional
  @Option(
      option = "from-list",
      description = "Draw from the classes in this benchmarks.list, not from a project.")
  public abstract Property<String> getFromList();

  @Input
  @Optional
  @Option(
      option = "list",
      description =
          "The classes under test, which `sample` writes and `run` reads. Default:"
              + " contest/benchmarks.list in the output folder.")
  public abstract Property<String> getList();

  @Input
  @Optional
  @Option(
      option = "classes",
      description = "How many classes to draw from each project. Default: 20.")
  public abstract Property<Integer> getClasses();

  @Input
  @Optional
  @Option(
      option = "min-complexity",
      description = "A class needs a method of this cyclomatic complexity. Default: 5.")
  public abstract Property<Integer> getMinComplexity();

  @Input
  @Optional
  @Option(option = "pilot", description = "Keep only classes for which this tool yields a test.")
  public abstract Property<String> getPilot();

  @Input
  @Optional
  @Option(option = "pilot-time", description = "The budget of a pilot run. Default: 10s.")
  public abstract Property<String> getPilotTime();

  @Input
  @Optional
  @Option(
      option = "unwatched",
      description = "Draw from the classes of which the current selection reaches no method.")
  public abstract Property<Boolean> getUnwatched();

  @Input
  @Optional
  @Option(
      option = "tools",
      description =
          "A [[generator]] of jmhmin.toml, or hand-written; may be repeated. Default: all of them.")
  public abstract ListProperty<String> getTools();

  @Input
  @Optional
  @Option(
      option = "budgets",
      description = "The times that a tool gets for a class. Default: 60s,180s.")
  public abstract Property<String> getBudgets();

  @Input
  @Optional
  @Option(
      option = "runs",
      description = "How often each tool runs on each class and budget. Default: 10.")
  public abstract Property<Integer> getRuns();

  @Input
  @Optional
  @Option(
      option = "seed",
      description = "The seed for drawing classes, and for the tools that take one. Default: 0.")
  public abstract Property<Integer> getSeed();

  @Input
  @Optional
  @Option(
      option = "class-time",
      description =
          "The most time for the mutants of a class, and for one execution of its tests."
              + " Default: 5m.")
  public abstract Property<String> getClassTime();

  @Input
  @Optional
  @Option(
      option = "mutant-time",
      description = "The most time for the tests of one mutant, and for one test. Default: 1m.")
  public abstract Property<String> getMutantTime();

  @Override
  Binary.CommandLine commandLine() throws IOException {
    Binary.CommandLine line = new Binary.CommandLine("contest sample");
    line.positional(projectFolder());
    line.positional(getOthers().getOrNull());
    line.flag("format", getFormat().getOrNull());
    line.flag("out", getOut().getOrNull());
    line.flag("jars", getJars().getOrNull());
    line.flag("extra-tests", getExtraTests().getOrNull());
    line.flag("asm", getAsm().getOrNull());
    line.flag("test-task", getTestTask().getOrNull());
    line.flag("not-production", getNotProduction().getOrNull());
    line.flag("from-list", getFromList().getOrNull());
    line.flag("list", getList().getOrNull());
    line.flag("classes", getClasses().getOrNull());
    line.flag("min-complexity", getMinComplexity().getOrNull());
    line.flag("pilot", getPilot().getOrNull());
    line.flag("pilot-time", getPilotTime().getOrNull());
    line.flag("unwatched", getUnwatched().getOrNull());
    line.flag("tools", getTools().getOrNull());
    line.flag("budgets", getBudgets().getOrNull());
    line.flag("runs", getRuns().getOrNull());
    line.flag("seed", getSeed().getOrNull());
    line.flag("class-time", getClassTime().getOrNull());
    line.flag("mutant-time", getMutantTime().getOrNull());
    return line;
  }
}
