package dev.jmhmin.gradle;

import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.options.Option;

/** What every task can be told. Paths are relative to the project. */
public interface CommonSettings {
  @Input
  @Optional
  @Option(
      option = "executable",
      description = "The jmhmin binary. Without this, JMHMIN names it, or else it is on the PATH.")
  Property<String> getExecutable();

  @Input
  @Optional
  @Option(option = "out", description = "The output folder.")
  Property<String> getOut();

  @Input
  @Optional
  @Option(
      option = "jars",
      description = "A folder from which to take ASM, JMH and the JUnit launcher.")
  Property<String> getJars();

  @Input
  @Optional
  @Option(
      option = "extra-tests",
      description = "A folder with the sources of further tests, such as generated ones.")
  ListProperty<String> getExtraTests();
}
