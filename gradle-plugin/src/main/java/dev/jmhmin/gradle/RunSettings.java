package dev.jmhmin.gradle;

import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.options.Option;

/** The flags of {@code jmhmin run}. */
public interface RunSettings {
  @Input
  @Optional
  @Option(option = "results", description = "Where to write JMH's JSON.")
  Property<String> getResults();

  @Input
  @Optional
  @Option(option = "quick", description = "One fork and one second for each benchmark.")
  Property<Boolean> getQuick();

  @Input
  @Optional
  @Option(
      option = "annotated",
      description = "Use the JMH settings of hand-written benchmarks, not the short ones.")
  Property<Boolean> getAnnotated();

  @Input
  @Optional
  @Option(option = "jmh-options", description = "JMH's own options, such as '-f 5 -prof gc'.")
  Property<String> getJmhOptions();
}
