package dev.jmhmin.gradle;

import org.gradle.api.provider.Property;

/** The {@code jmhmin} block, which holds the settings of all tasks. */
public interface JmhminExtension
    extends CommonSettings,
        SelectSettings,
        RunSettings,
        CheckSettings,
        FeaturesSettings,
        RedundantSettings {
  /** The selection's regex, to be read. A task that has it as an input runs after jmhMinimise. */
  Property<String> getInclude();

  @Override
  Property<Boolean> getAnnotated();

  @Override
  Property<String> getBudget();

  @Override
  Property<Integer> getBundle();

  @Override
  Property<Integer> getCount();

  @Override
  Property<Integer> getSeed();
}
