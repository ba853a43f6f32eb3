// This file is generated from the binary's flags. Do not edit it, but run:
// UPDATE_GENERATED=1 cargo test --test generated
package dev.jmhmin.gradle;

import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.options.Option;

/** Declares the settings that every task has. A task passes on those that its command takes. */
public interface CommonSettings {
  @Input
  @Optional
  @Option(
      option = "executable",
      description = "The jmhmin binary. Without this, JMHMIN names it, or else it is fetched.")
  Property<String> getExecutable();

  @Input
  @Optional
  @Option(
      option = "out",
      description = "The output folder. Default: target/jmhmin, build/jmhmin or .jmhmin.")
  Property<String> getOut();

  @Input
  @Optional
  @Option(
      option = "jars",
      description =
          "Take ASM, JMH and the JUnit launcher from this folder instead of a repository.")
  Property<String> getJars();

  @Input
  @Optional
  @Option(
      option = "extra-tests",
      description =
          "Add the tests in this folder of sources, such as generated ones, to the"
              + " project's own; may be repeated.")
  ListProperty<String> getExtraTests();

  @Input
  @Optional
  @Option(
      option = "asm",
      description = "Use this version of ASM, for classes of a JDK that is newer than jmhmin.")
  Property<String> getAsm();

  @Input
  @Optional
  @Option(
      option = "test-task",
      description =
          "Take in the tests of this Gradle task too, beside those of `test`; may be repeated.")
  ListProperty<String> getTestTask();

  @Input
  @Optional
  @Option(
      option = "not-production",
      description =
          "Count this module, package or class as test code, such as a test utility; may"
              + " be repeated.")
  ListProperty<String> getNotProduction();
}
