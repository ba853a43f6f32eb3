package dev.jmhmin.gradle;

import java.util.Collections;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** {@code jmhmin features}. */
@UntrackedTask(because = "It is run for what it prints, and reuses the trace itself")
public abstract class FeaturesTask extends CommandTask implements FeaturesSettings {
  @TaskAction
  public void report() throws InterruptedException {
    jmhmin("features", Settings.flags(FeaturesSettings.class, this, Collections.emptyList()));
  }
}
