package dev.jmhmin.gradle;

import dev.jmhmin.model.Binary;
import java.util.Collections;
import java.util.List;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** {@code jmhmin run}. */
@UntrackedTask(because = "A measurement is never up to date")
public abstract class RunTask extends CommandTask implements RunSettings {
  @TaskAction
  public void run() throws InterruptedException {
    List<String> flags = Settings.flags(RunSettings.class, this, Collections.emptyList());
    flags.removeIf(flag -> flag.startsWith("--jmh-options="));
    flags.addAll(Binary.jmhOptions(getJmhOptions().getOrNull()));
    jmhmin("run", flags);
  }
}
