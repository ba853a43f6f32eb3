// This file is generated from the binary's flags. Do not edit it, but run:
// UPDATE_GENERATED=1 cargo test --test generated
package dev.jmhmin.gradle;

import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;

/** This is the {@code jmhmin} block, which holds the settings of all tasks. */
public interface JmhminExtension extends CommonSettings {
  /** Gives the selection's regex. A task that has it as an input runs after jmhMinimise. */
  Property<String> getInclude();

  /** Sets --after for jmhCompare. */
  Property<String> getAfter();

  /** Sets --all-tests for jmhCheck, jmhHistory. */
  Property<Boolean> getAllTests();

  /** Sets --allocation-threshold for jmhCompare, jmhCheck, jmhBisect. */
  Property<String> getAllocationThreshold();

  /**
   * Sets --allow-noisy for jmhMinimise, jmhCheck, jmhBisect, jmhHistory, jmhEvaluate, jmhFeatures,
   * jmhRedundant.
   */
  Property<Boolean> getAllowNoisy();

  /** Sets --annotated for jmhMinimise, jmhRun. */
  Property<Boolean> getAnnotated();

  /** Sets --arguments for jmhRedundant. */
  Property<Boolean> getArguments();

  /** Sets --bad for jmhBisect. */
  Property<String> getBad();

  /** Sets --base for jmhCheck. */
  Property<String> getBase();

  /** Sets --before for jmhCompare. */
  Property<String> getBefore();

  /** Sets --budget for jmhMinimise, jmhCheck, jmhEvaluate. */
  Property<String> getBudget();

  /** Sets --budgets for jmhContestSample, jmhContestRun, jmhContestRank. */
  Property<String> getBudgets();

  /** Sets --bundle for jmhMinimise, jmhCheck, jmhEvaluate. */
  Property<Integer> getBundle();

  /** Sets --check-results for jmhCheck. */
  Property<String> getCheckResults();

  /** Sets --class-time for jmhContestSample, jmhContestRun. */
  Property<String> getClassTime();

  /** Sets --classes for jmhContestSample. */
  Property<Integer> getClasses();

  /** Sets --common-above for jmhRedundant. */
  Property<String> getCommonAbove();

  /** Sets --contest-run-results for jmhContestRun. */
  Property<String> getContestRunResults();

  /** Sets --controls for jmhEvaluate. */
  Property<Integer> getControls();

  /** Sets --copy for jmhNormalise. */
  Property<Boolean> getCopy();

  /** Sets --count for jmhMinimise, jmhCheck, jmhEvaluate. */
  Property<Integer> getCount();

  /** Sets --cover for jmhMinimise, jmhEvaluate. */
  Property<String> getCover();

  /** Sets --coverage for jmhFeatures. */
  Property<Boolean> getCoverage();

  /** Sets --design for jmhEvaluate. */
  Property<String> getDesign();

  /** Sets --drop-common for jmhRedundant. */
  Property<Boolean> getDropCommon();

  /** Sets --error-factor for jmhCompare, jmhEvaluate. */
  Property<String> getErrorFactor();

  /** Sets --evaluate-include for jmhEvaluate. */
  Property<String> getEvaluateInclude();

  /** Sets --evaluate-results for jmhEvaluate. */
  Property<String> getEvaluateResults();

  /**
   * Sets --exclude-test for jmhMinimise, jmhCheck, jmhBisect, jmhHistory, jmhEvaluate, jmhMetrics,
   * jmhFeatures, jmhRedundant.
   */
  ListProperty<String> getExcludeTest();

  /** Sets --executed for jmhMetrics. */
  Property<Boolean> getExecuted();

  /** Sets --explain for jmhRedundant. */
  ListProperty<String> getExplain();

  /** Sets --export for jmhMinimise. */
  Property<String> getExport();

  /** Sets --features for jmhMinimise. */
  Property<Boolean> getFeatures();

  /** Sets --file for jmhContestRank. */
  Property<String> getFile();

  /** Sets --files for jmhMerge. */
  ListProperty<String> getFiles();

  /** Sets --forks for jmhMinimise, jmhEvaluate. */
  Property<Integer> getForks();

  /**
   * Sets --format for jmhRun, jmhCompare, jmhCheck, jmhBisect, jmhHistory, jmhEvaluate, jmhReport,
   * jmhMerge, jmhMetrics, jmhFeatures, jmhRedundant, jmhNormalise, jmhContestSample, jmhContestRun,
   * jmhContestRank, jmhProject.
   */
  Property<String> getFormat();

  /**
   * Sets --from for jmhMinimise, jmhCheck, jmhBisect, jmhHistory, jmhEvaluate, jmhMetrics,
   * jmhFeatures, jmhRedundant.
   */
  Property<String> getFrom();

  /** Sets --from-list for jmhContestSample. */
  Property<String> getFromList();

  /** Sets --good for jmhBisect. */
  Property<String> getGood();

  /** Sets --grown-input for jmhCheck. */
  Property<String> getGrownInput();

  /** Sets --hand-written for jmhEvaluate. */
  Property<Boolean> getHandWritten();

  /** Sets --history-results for jmhHistory. */
  Property<String> getHistoryResults();

  /** Sets --into for jmhNormalise. */
  Property<String> getInto();

  /** Sets --iteration-time for jmhMinimise, jmhEvaluate. */
  Property<String> getIterationTime();

  /** Sets --iterations for jmhMinimise, jmhEvaluate. */
  Property<Integer> getIterations();

  /** Sets --jfr for jmhCheck. */
  Property<Boolean> getJfr();

  /** Sets --jmh-options for jmhRun. */
  Property<String> getJmhOptions();

  /**
   * Sets --jobs for jmhMinimise, jmhCheck, jmhBisect, jmhHistory, jmhEvaluate, jmhMetrics,
   * jmhFeatures, jmhRedundant.
   */
  Property<Integer> getJobs();

  /** Sets --keep for jmhMinimise. */
  Property<String> getKeep();

  /** Sets --list for jmhContestSample, jmhContestRun. */
  Property<String> getList();

  /** Sets --max-calls for jmhRedundant. */
  Property<Integer> getMaxCalls();

  /**
   * Sets --max-cases for jmhMinimise, jmhCheck, jmhBisect, jmhHistory, jmhEvaluate, jmhMetrics,
   * jmhFeatures, jmhRedundant.
   */
  Property<Integer> getMaxCases();

  /** Sets --max-culprits for jmhBisect. */
  Property<Integer> getMaxCulprits();

  /**
   * Sets --max-invocations for jmhMinimise, jmhCheck, jmhBisect, jmhHistory, jmhEvaluate,
   * jmhMetrics, jmhFeatures, jmhRedundant.
   */
  Property<Integer> getMaxInvocations();

  /**
   * Sets --max-test-time for jmhMinimise, jmhCheck, jmhBisect, jmhHistory, jmhEvaluate, jmhMetrics,
   * jmhFeatures, jmhRedundant.
   */
  Property<String> getMaxTestTime();

  /** Sets --merge-results for jmhMerge. */
  Property<String> getMergeResults();

  /** Sets --method-threshold for jmhCheck, jmhBisect. */
  Property<String> getMethodThreshold();

  /** Sets --min-complexity for jmhContestSample. */
  Property<Integer> getMinComplexity();

  /** Sets --min-score for jmhEvaluate. */
  Property<String> getMinScore();

  /** Sets --module for jmhFeatures, jmhRedundant. */
  Property<String> getModule();

  /** Sets --mutant-time for jmhContestSample, jmhContestRun. */
  Property<String> getMutantTime();

  /** Sets --mutants for jmhEvaluate. */
  Property<Integer> getMutants();

  /** Sets --no-growing for jmhCheck, jmhBisect. */
  Property<Boolean> getNoGrowing();

  /** Sets --on for jmhRun, jmhCheck, jmhHistory, jmhEvaluate, jmhContestRun. */
  Property<String> getOn();

  /** Sets --only for jmhMetrics. */
  Property<String> getOnly();

  /** Sets --operator for jmhEvaluate. */
  Property<String> getOperator();

  /** Sets --others for jmhContestSample. */
  ListProperty<String> getOthers();

  /** Sets --overrides for jmhMinimise, jmhEvaluate, jmhMetrics. */
  Property<Boolean> getOverrides();

  /**
   * Sets --package for jmhMinimise, jmhCheck, jmhBisect, jmhHistory, jmhEvaluate, jmhMetrics,
   * jmhFeatures, jmhRedundant.
   */
  ListProperty<String> getPackages();

  /** Sets --partition for jmhRun, jmhCheck, jmhHistory, jmhEvaluate, jmhContestRun. */
  Property<String> getPartition();

  /** Sets --per-benchmark for jmhEvaluate. */
  Property<Boolean> getPerBenchmark();

  /** Sets --pilot for jmhContestSample. */
  Property<String> getPilot();

  /** Sets --pilot-time for jmhContestSample. */
  Property<String> getPilotTime();

  /** Sets --plan for jmhRun, jmhCheck, jmhHistory, jmhEvaluate, jmhContestRun. */
  Property<String> getPlan();

  /** Sets --predict for jmhEvaluate. */
  Property<Boolean> getPredict();

  /** Sets --preset for jmhEvaluate. */
  Property<String> getPreset();

  /** Sets --question-marks for jmhContestRank. */
  Property<String> getQuestionMarks();

  /** Sets --quick for jmhRun. */
  Property<Boolean> getQuick();

  /** Sets --random-suites for jmhEvaluate. */
  Property<Integer> getRandomSuites();

  /** Sets --reaching for jmhFeatures. */
  ListProperty<String> getReaching();

  /** Sets --record for jmhContestRank. */
  Property<String> getRecord();

  /** Sets --remeasure for jmhEvaluate. */
  Property<Boolean> getRemeasure();

  /** Sets --results for jmhRun. */
  Property<String> getResults();

  /**
   * Sets --retrace for jmhMinimise, jmhCheck, jmhBisect, jmhHistory, jmhEvaluate, jmhMetrics,
   * jmhFeatures, jmhRedundant.
   */
  Property<Boolean> getRetrace();

  /** Sets --retries for jmhRun, jmhCheck, jmhHistory, jmhEvaluate, jmhContestRun. */
  Property<Integer> getRetries();

  /** Sets --rounds for jmhEvaluate. */
  Property<Integer> getRounds();

  /** Sets --rule for jmhCompare, jmhEvaluate. */
  Property<String> getRule();

  /** Sets --runs for jmhContestSample, jmhContestRun. */
  Property<Integer> getRuns();

  /** Sets --sbatch-arg for jmhRun, jmhCheck, jmhHistory, jmhEvaluate, jmhContestRun. */
  ListProperty<String> getSbatchArg();

  /** Sets --screen for jmhMinimise. */
  Property<Boolean> getScreen();

  /** Sets --seed for jmhMinimise, jmhCheck, jmhEvaluate, jmhContestSample, jmhContestRun. */
  Property<Integer> getSeed();

  /** Sets --selection for jmhEvaluate. */
  Property<String> getSelection();

  /** Sets --shard for jmhRun, jmhCheck, jmhHistory, jmhEvaluate, jmhContestRun. */
  Property<String> getShard();

  /** Sets --shards for jmhRun, jmhCheck, jmhHistory, jmhEvaluate, jmhContestRun. */
  Property<Integer> getShards();

  /** Sets --shared-nodes for jmhRun, jmhCheck, jmhHistory, jmhEvaluate, jmhContestRun. */
  Property<Boolean> getSharedNodes();

  /** Sets --since for jmhMinimise, jmhHistory. */
  Property<String> getSince();

  /** Sets --sites for jmhEvaluate. */
  Property<String> getSites();

  /** Sets --slowdown for jmhEvaluate. */
  Property<String> getSlowdown();

  /** Sets --sort for jmhMetrics, jmhFeatures. */
  Property<String> getSort();

  /** Sets --stage for jmhRedundant. */
  ListProperty<String> getStage();

  /** Sets --store for jmhHistory, jmhMerge. */
  Property<String> getStore();

  /** Sets --stored for jmhRedundant. */
  Property<Boolean> getStored();

  /** Sets --strategy for jmhMinimise, jmhEvaluate. */
  Property<String> getStrategy();

  /** Sets --strict for jmhCompare, jmhCheck. */
  Property<Boolean> getStrict();

  /** Sets --suite for jmhRedundant. */
  Property<String> getSuite();

  /**
   * Sets --test for jmhMinimise, jmhCheck, jmhBisect, jmhHistory, jmhEvaluate, jmhMetrics,
   * jmhFeatures, jmhRedundant.
   */
  ListProperty<String> getTest();

  /**
   * Sets --test-timeout for jmhMinimise, jmhCheck, jmhBisect, jmhHistory, jmhEvaluate, jmhMetrics,
   * jmhFeatures, jmhRedundant.
   */
  Property<String> getTestTimeout();

  /** Sets --threshold for jmhCompare, jmhCheck, jmhBisect, jmhHistory, jmhEvaluate. */
  Property<String> getThreshold();

  /** Sets --tools for jmhContestSample, jmhContestRun. */
  ListProperty<String> getTools();

  /** Sets --top for jmhRedundant. */
  Property<Integer> getTop();

  /** Sets --unwatched for jmhContestSample. */
  Property<Boolean> getUnwatched();

  /** Sets --verify for jmhNormalise. */
  Property<Boolean> getVerify();

  /** Sets --warmups for jmhMinimise, jmhEvaluate. */
  Property<Integer> getWarmups();

  /** Sets --weight for jmhEvaluate. */
  Property<String> getWeight();

  /** Sets --weights for jmhMinimise, jmhEvaluate, jmhMetrics. */
  Property<String> getWeights();

  /** Sets --where for jmhMinimise, jmhEvaluate, jmhFeatures. */
  Property<String> getWhere();
}
