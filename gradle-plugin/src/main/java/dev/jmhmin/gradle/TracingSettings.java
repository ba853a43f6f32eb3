package dev.jmhmin.gradle;

import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.options.Option;

/** The flags of every command that traces the tests, and picks from them. */
public interface TracingSettings {
  @Input
  @Optional
  @Option(option = "from", description = "What to pick from: tests, benchmarks or all.")
  Property<String> getFrom();

  @Input
  @Optional
  @Option(
      option = "allow-noisy",
      description =
          "Also pick tests that use threads or sockets, wait, write files or start processes.")
  Property<Boolean> getAllowNoisy();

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
}
