package dev.jmhmin.gradle;

import java.util.Collections;
import java.util.List;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** {@code jmhmin check}. */
@UntrackedTask(because = "A measurement is never up to date")
public abstract class CheckTask extends CommandTask implements CheckSettings {
  private final List<String> howToBuildTheBase = BaseBuild.flags(getProject());

  @TaskAction
  public void check() throws InterruptedException {
    List<String> flags = Settings.flags(CheckSettings.class, this, Collections.emptyList());
    flags.addAll(howToBuildTheBase);
    jmhmin("check", flags);
  }
}
