package dev.jmhmin.gradle;

import java.util.Collections;
import org.gradle.api.tasks.TaskAction;
import org.gradle.api.tasks.UntrackedTask;

/** {@code jmhmin report}. */
@UntrackedTask(because = "Any command may have changed the results that it shows")
public abstract class ReportTask extends CommandTask {
  @TaskAction
  public void report() throws InterruptedException {
    jmhmin("report", Collections.emptyList());
  }
}
