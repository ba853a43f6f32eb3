package dev.jmhmin.gradle;

import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.Optional;
import org.gradle.api.tasks.options.Option;

/** The flags of {@code jmhmin redundant}. */
public interface RedundantSettings extends TracingSettings {
  @Input
  @Optional
  @Option(option = "stage", description = "The stages of the pipeline, such as tree3:0.98.")
  ListProperty<String> getStage();

  @Input
  @Optional
  @Option(
      option = "arguments",
      description = "Record hashes of the calls' arguments, and compare those too.")
  Property<Boolean> getArguments();

  @Input
  @Optional
  @Option(
      option = "drop-common",
      description = "Leave out the methods that more than 80% of the tests call.")
  Property<Boolean> getDropCommon();

  @Input
  @Optional
  @Option(
      option = "common-above",
      description = "Leave out the methods that more than this share of the tests call.")
  Property<String> getCommonAbove();

  @Input
  @Optional
  @Option(
      option = "max-calls",
      description = "A test that makes more calls than this is not compared.")
  Property<Integer> getMaxCalls();

  @Input
  @Optional
  @Option(
      option = "stored",
      description = "Run no test, and refuse a stored trace that no longer holds.")
  Property<Boolean> getStored();

  @Input
  @Optional
  @Option(option = "explain", description = "Show where the traces of these two tests part.")
  ListProperty<String> getExplain();

  @Input
  @Optional
  @Option(option = "top", description = "How many groups, and how many subsumed tests, are listed.")
  Property<Integer> getTop();
}
