package dev.jmhmin.trace;

import dev.jmhmin.recorder.EarlyStop;
import dev.jmhmin.recorder.RunRecord;
import dev.jmhmin.worker.TraceRequest;
import java.lang.management.ClassLoadingMXBean;
import java.lang.management.ManagementFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** Watches the running test, and has it stopped once it is clear that it can't be a benchmark. */
final class UnfitTestStopper {
  /** Says whether a test has been stopped in this JVM, and may have left some state behind. */
  boolean hasStoppedATest;

  private final ClassLoadingMXBean classes = ManagementFactory.getClassLoadingMXBean();

  private TraceRequest request;
  private RunRecord run;
  private TestTrace test;
  private long since;
  private long classesLoadedThen;

  UnfitTestStopper() {
    Thread watcher = new Thread(this::keepWatching, "jmhmin-stopper");
    watcher.setDaemon(true);
    watcher.start();
  }

  /** Starts to watch a run of a test, which must have a method. */
  synchronized void watch(TraceRequest request, RunRecord run, TestTrace test) {
    this.request = request;
    this.run = run;
    this.test = test;
    restartClock();
  }

  /** Stops watching, since this run has ended. */
  synchronized void noteEnd(RunRecord ended) {
    hasStoppedATest |= ended.stop != null;
    run = null;
    EarlyStop.cancel();
  }

  private void keepWatching() {
    while (true) {
      Thread.interrupted();
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(20));
      lookAtRun();
    }
  }

  private synchronized void lookAtRun() {
    if (run == null) {
      return;
    }
    String testMethod = test.name.source.getMethodName();
    long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - since);
    // A test that loads many classes in a later run too would do so in every call of a benchmark.
    if (test.runs == 0
        && classes.getTotalLoadedClassCount() - classesLoadedThen > TestTrace.MANY_CLASSES) {
      restartClock();
    } else if (request.stopsNoisyTests && millis > request.slowMillis && EarlyStop.isNoisy(run)) {
      EarlyStop.request(run, testMethod, "noisy");
    } else if (request.stopsSlowTests && millis > test.hopelessFactor() * request.slowMillis) {
      EarlyStop.request(run, testMethod, "too-slow");
    }
  }

  private void restartClock() {
    since = System.nanoTime();
    classesLoadedThen = classes.getTotalLoadedClassCount();
  }
}
