package dev.jmhmin.gradle;

import java.util.Collections;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** {@code jmhmin redundant}. */
@UntrackedTask(because = "It is run for what it prints, and reuses the trace itself")
public abstract class RedundantTask extends CommandTask implements RedundantSettings {
  @TaskAction
  public void report() throws InterruptedException {
    jmhmin("redundant", Settings.flags(RedundantSettings.class, this, Collections.emptyList()));
  }
}
