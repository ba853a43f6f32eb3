package dev.jmhmin.gradle;

import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.options.Option;

/** The flags of {@code jmhmin select}. */
public interface SelectSettings extends FilterSettings {
  @Input
  @Optional
  @Option(option = "count", description = "The most benchmarks to pick.")
  Property<Integer> getCount();

  @Input
  @Optional
  @Option(option = "bundle", description = "The most tests that one benchmark calls.")
  Property<Integer> getBundle();

  @Input
  @Optional
  @Option(
      option = "screen",
      description = "Measure the picks briefly, and replace the unstable ones.")
  Property<Boolean> getScreen();

  @Input
  @Optional
  @Option(option = "budget", description = "Pick as many as run in this time, such as 10m.")
  Property<String> getBudget();

  @Input
  @Optional
  @Option(
      option = "cover",
      description = "Pick until this share of the reachable methods is watched, such as 90%.")
  Property<String> getCover();

  @Input
  @Optional
  @Option(
      option = "strategy",
      description =
          "sensitivity, coverage, total-coverage, loc, loops, cyclomatic, combined or random.")
  Property<String> getStrategy();

  @Input
  @Optional
  @Option(option = "seed", description = "The seed for random picks.")
  Property<Integer> getSeed();

  @Input
  @Optional
  @Option(option = "keep", description = "Hold the selection in this file steady.")
  Property<String> getKeep();

  @Input
  @Optional
  @Option(option = "forks", description = "Forks for each benchmark.")
  Property<Integer> getForks();

  @Input
  @Optional
  @Option(option = "warmups", description = "Warm-up iterations in each fork.")
  Property<Integer> getWarmups();

  @Input
  @Optional
  @Option(option = "iterations", description = "Measured iterations in each fork.")
  Property<Integer> getIterations();

  @Input
  @Optional
  @Option(option = "iteration-time", description = "The length of an iteration.")
  Property<String> getIterationTime();

  @Input
  @Optional
  @Option(
      option = "annotated",
      description = "Use the JMH settings of hand-written benchmarks, not the short ones.")
  Property<Boolean> getAnnotated();

  @Input
  @Optional
  @Option(
      option = "since",
      description = "Pick for the methods that changed since this Git revision.")
  Property<String> getSince();

  @Input
  @Optional
  @Option(option = "features", description = "Also write the report on the features of all tests.")
  Property<Boolean> getFeatures();

  @Input
  @Optional
  @Option(
      option = "overrides",
      description = "In static metrics, let a virtual call reach every override.")
  Property<Boolean> getOverrides();

  @Input
  @Optional
  @Option(
      option = "weights",
      description = "The weights of loc, loops and cyclomatic in combined, such as 2,1,1.")
  Property<String> getWeights();
}
