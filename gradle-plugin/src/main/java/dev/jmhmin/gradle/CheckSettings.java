package dev.jmhmin.gradle;

import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.options.Option;

/** The flags of {@code jmhmin check}. */
public interface CheckSettings extends TracingSettings {
  @Input
  @Optional
  @Option(option = "base", description = "The Git revision that the change is to be merged into.")
  Property<String> getBase();

  @Input
  @Optional
  @Option(option = "budget", description = "The most time to spend measuring, such as 4m.")
  Property<String> getBudget();

  @Input
  @Optional
  @Option(option = "count", description = "The most benchmarks to pick for the changed methods.")
  Property<Integer> getCount();

  @Input
  @Optional
  @Option(option = "bundle", description = "The most tests that one benchmark calls.")
  Property<Integer> getBundle();

  @Input
  @Optional
  @Option(option = "seed", description = "The seed for the order of forks.")
  Property<Integer> getSeed();

  @Input
  @Optional
  @Option(option = "threshold", description = "The smallest slowdown that counts as a regression.")
  Property<String> getThreshold();

  @Input
  @Optional
  @Option(
      option = "strict",
      description = "Fail also when a benchmark is inconclusive or left unmeasured.")
  Property<Boolean> getStrict();
}
