package dev.jmhmin.gradle;

import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.options.Option;

/** The flags of the commands that can choose tests by what they use. */
public interface FilterSettings extends TracingSettings {
  @Input
  @Optional
  @Option(
      option = "where",
      description = "Only the tests whose time and features fit this condition.")
  Property<String> getWhere();
}
