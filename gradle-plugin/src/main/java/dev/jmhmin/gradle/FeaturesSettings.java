package dev.jmhmin.gradle;

import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.options.Option;

/** The flags of {@code jmhmin features}. */
public interface FeaturesSettings extends FilterSettings {
  @Input
  @Optional
  @Option(
      option = "coverage",
      description = "List the methods, lines and branches that each test executes.")
  Property<Boolean> getCoverage();

  @Input
  @Optional
  @Option(
      option = "reaching",
      description = "Only the tests that reach these production classes or methods.")
  ListProperty<String> getReaching();

  @Input
  @Optional
  @Option(option = "module", description = "Only the tests of this module.")
  Property<String> getModule();

  @Input
  @Optional
  @Option(option = "sort", description = "The column whose greatest values come first.")
  Property<String> getSort();
}
