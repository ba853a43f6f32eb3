package dev.jmhmin.gradle;

import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.options.Option;

/** The flags of {@code jmhmin select}. */
public interface SelectSettings {
  @Input
  @Optional
  @Option(option = "count", description = "The most benchmarks to pick.")
  Property<Integer> getCount();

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
  @Option(option = "strategy", description = "sensitivity, coverage, total-coverage or random.")
  Property<String> getStrategy();

  @Input
  @Optional
  @Option(option = "from", description = "What to pick from: tests, benchmarks or all.")
  Property<String> getFrom();

  @Input
  @Optional
  @Option(option = "seed", description = "The seed for random picks.")
  Property<Integer> getSeed();

  @Input
  @Optional
  @Option(
      option = "allow-noisy",
      description = "Also pick tests that use other threads, sleep or wait.")
  Property<Boolean> getAllowNoisy();

  @Input
  @Optional
  @Option(option = "keep", description = "Hold the selection in this file steady.")
  Property<String> getKeep();

  @Input
  @Optional
  @Option(option = "package", description = "Watch only the code in these packages.")
  ListProperty<String> getPackages();

  @Input
  @Optional
  @Option(option = "test", description = "Pick only from these tests.")
  ListProperty<String> getTest();

  @Input
  @Optional
  @Option(option = "exclude-test", description = "Never pick these tests.")
  ListProperty<String> getExcludeTest();

  @Input
  @Optional
  @Option(
      option = "max-invocations",
      description = "How many invocations of one parameterised test are candidates.")
  Property<Integer> getMaxInvocations();

  @Input
  @Optional
  @Option(
      option = "max-cases",
      description = "How many cases of one hand-written benchmark are candidates.")
  Property<Integer> getMaxCases();

  @Input
  @Optional
  @Option(option = "max-test-time", description = "A test that takes longer than this is too slow.")
  Property<String> getMaxTestTime();

  @Input
  @Optional
  @Option(option = "test-timeout", description = "A test that takes longer than this hangs.")
  Property<String> getTestTimeout();

  @Input
  @Optional
  @Option(option = "jobs", description = "How many JVMs to run at once.")
  Property<Integer> getJobs();

  @Input
  @Optional
  @Option(option = "retrace", description = "Ignore the stored trace.")
  Property<Boolean> getRetrace();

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
}
