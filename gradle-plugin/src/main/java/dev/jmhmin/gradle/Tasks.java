// This file is generated from the binary's flags. Do not edit it, but run:
// UPDATE_GENERATED=1 cargo test --test generated
package dev.jmhmin.gradle;

import java.util.LinkedHashMap;
import java.util.Map;

/** Lists the task of each command. */
final class Tasks {
  private Tasks() {}

  /** Gives the class of each task by its name. */
  static Map<String, Class<? extends CommandTask>> byName() {
    Map<String, Class<? extends CommandTask>> tasks = new LinkedHashMap<>();
    tasks.put("jmhMinimise", MinimiseTask.class);
    tasks.put("jmhRun", RunTask.class);
    tasks.put("jmhCompare", CompareTask.class);
    tasks.put("jmhCheck", CheckTask.class);
    tasks.put("jmhBisect", BisectTask.class);
    tasks.put("jmhHistory", HistoryTask.class);
    tasks.put("jmhEvaluate", EvaluateTask.class);
    tasks.put("jmhReport", ReportTask.class);
    tasks.put("jmhMerge", MergeTask.class);
    tasks.put("jmhMetrics", MetricsTask.class);
    tasks.put("jmhFeatures", FeaturesTask.class);
    tasks.put("jmhRedundant", RedundantTask.class);
    tasks.put("jmhNormalise", NormaliseTask.class);
    tasks.put("jmhContestSample", ContestSampleTask.class);
    tasks.put("jmhContestRun", ContestRunTask.class);
    tasks.put("jmhContestRank", ContestRankTask.class);
    tasks.put("jmhProject", ProjectTask.class);
    return tasks;
  }
}
