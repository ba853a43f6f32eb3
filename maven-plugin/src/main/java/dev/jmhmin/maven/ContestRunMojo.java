// This file is generated from the binary's flags. Do not edit it, but run:
// UPDATE_GENERATED=1 cargo test --test generated
package dev.jmhmin.maven;

import dev.jmhmin.model.Binary;
import java.io.File;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.apache.maven.plugins.annotations.Execute;
import org.apache.maven.plugins.annotations.LifecyclePhase;
import org.apache.maven.plugins.annotations.Mojo;
import org.apache.maven.plugins.annotations.Parameter;

/**
 * Have each tool write tests for each class, and measure them with JaCoCo and PIT. They run with
 * your rights.
 */
@Mojo(name = "contest-run", aggregator = true, threadSafe = true)
@Execute(phase = LifecyclePhase.PROCESS_TEST_CLASSES)
public class ContestRunMojo extends CommandMojo {
  /** How to print the result. Values: text, json. Default: `text`. */
  @Parameter(property = "jmhmin.format")
  String format;

  /** The output folder. Default: target/jmhmin, build/jmhmin or .jmhmin. */
  @Parameter(property = "jmhmin.out")
  File out;

  /** Take ASM, JMH and the JUnit launcher from this folder instead of a repository. */
  @Parameter(property = "jmhmin.jars")
  File jars;

  /**
   * Add the tests in this folder of sources, such as generated ones, to the project's own; may be
   * repeated.
   */
  @Parameter(property = "jmhmin.extraTests")
  List<String> extraTests = new ArrayList<>();

  /** Use this version of ASM, for classes of a JDK that is newer than jmhmin. */
  @Parameter(property = "jmhmin.asm")
  String asm;

  /** Take in the tests of this Gradle task too, beside those of `test`; may be repeated. */
  @Parameter(property = "jmhmin.testTask")
  List<String> testTask = new ArrayList<>();

  /** Count this module, package or class as test code, such as a test utility; may be repeated. */
  @Parameter(property = "jmhmin.notProduction")
  List<String> notProduction = new ArrayList<>();

  /**
   * Where to write the CSV, or a shard's file. Default: contest/results.csv in the output folder.
   */
  @Parameter(property = "jmhmin.contestRunResults")
  File contestRunResults;

  /**
   * The classes under test, which `sample` writes and `run` reads. Default: contest/benchmarks.list
   * in the output folder.
   */
  @Parameter(property = "jmhmin.list")
  File list;

  /** A [[generator]] of jmhmin.toml, or hand-written; may be repeated. Default: all of them. */
  @Parameter(property = "jmhmin.tools")
  List<String> tools = new ArrayList<>();

  /** The times that a tool gets for a class. Default: 60s,180s. */
  @Parameter(property = "jmhmin.budgets")
  String budgets;

  /** How often each tool runs on each class and budget. Default: 10. */
  @Parameter(property = "jmhmin.runs")
  Integer runs;

  /** The seed for drawing classes, and for the tools that take one. Default: 0. */
  @Parameter(property = "jmhmin.seed")
  Long seed;

  /** The most time for the mutants of a class, and for one execution of its tests. Default: 5m. */
  @Parameter(property = "jmhmin.classTime")
  String classTime;

  /** The most time for the tests of one mutant, and for one test. Default: 1m. */
  @Parameter(property = "jmhmin.mutantTime")
  String mutantTime;

  /** Measure only this part of the plan, such as 2/8, into a file for `merge`. */
  @Parameter(property = "jmhmin.shard")
  String shard;

  /**
   * Save a plan for this many shards, and measure nothing. With --on, submit this many jobs
   * [default with --on: 10].
   */
  @Parameter(property = "jmhmin.shards")
  Integer shards;

  /**
   * The plan that --shards saves, and that --shard and --on follow. Default: in the output folder.
   */
  @Parameter(property = "jmhmin.plan")
  File plan;

  /** Measure the shards on a cluster, and merge them. Values: slurm. */
  @Parameter(property = "jmhmin.on")
  String on;

  /** Slurm's partition. */
  @Parameter(property = "jmhmin.partition")
  String partition;

  /** Any other argument for sbatch, such as --time=2:00:00; may be repeated. */
  @Parameter(property = "jmhmin.sbatchArg")
  List<String> sbatchArg = new ArrayList<>();

  /** Let other jobs use the same nodes, which adds noise. */
  @Parameter(property = "jmhmin.sharedNodes")
  boolean sharedNodes;

  /** How often a shard that failed is submitted again. Default: 3. */
  @Parameter(property = "jmhmin.retries")
  Integer retries;

  @Override
  void perform() throws IOException, InterruptedException {
    Binary.CommandLine line = new Binary.CommandLine("contest run");
    line.positional(projectFolder());
    line.flag("format", given("format", this.format));
    line.flag("out", given("out", this.out));
    line.flag("jars", given("jars", this.jars));
    line.flag("extra-tests", given("extraTests", this.extraTests));
    line.flag("asm", given("asm", this.asm));
    line.flag("test-task", given("testTask", this.testTask));
    line.flag("not-production", given("notProduction", this.notProduction));
    line.flag("results", given("contestRunResults", this.contestRunResults));
    line.flag("list", given("list", this.list));
    line.flag("tools", given("tools", this.tools));
    line.flag("budgets", given("budgets", this.budgets));
    line.flag("runs", given("runs", this.runs));
    line.flag("seed", given("seed", this.seed));
    line.flag("class-time", given("classTime", this.classTime));
    line.flag("mutant-time", given("mutantTime", this.mutantTime));
    line.flag("shard", given("shard", this.shard));
    line.flag("shards", given("shards", this.shards));
    line.flag("plan", given("plan", this.plan));
    line.flag("on", given("on", this.on));
    line.flag("partition", given("partition", this.partition));
    line.flag("sbatch-arg", given("sbatchArg", this.sbatchArg));
    line.flag("shared-nodes", given("sharedNodes", this.sharedNodes));
    line.flag("retries", given("retries", this.retries));
    addModel(line);
    addBuildFlags(line);
    runBinary(line);
  }
}
