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
  private String testMethod;
  private long since;
  private long classesLoadedThen;

  UnfitTestStopper() {
    Thread watcher = new Thread(this::keepWatching, "jmhmin-stopper");
    watcher.setDaemon(true);
    watcher.start();
  }

  /** Starts to watch a run of the test method with this name. */
  synchronized void watch(TraceRequest request, RunRecord run, String testMethod) {
    this.request = request;
    this.run = run;
    this.testMethod = testMethod;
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
    long millis = TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - since);
    if (classes.getTotalLoadedClassCount() - classesLoadedThen > TestTrace.MANY_CLASSES) {
      restartClock();
    } else if (request.stopsNoisyTests && millis > request.slowMillis && EarlyStop.isNoisy(run)) {
      EarlyStop.request(run, testMethod, "noisy");
    } else if (request.stopsSlowTests && millis > TestTrace.HOPELESS_FACTOR * request.slowMillis) {
      EarlyStop.request(run, testMethod, "too-slow");
    }
  }

  private void restartClock() {
    since = System.nanoTime();
    classesLoadedThen = classes.getTotalLoadedClassCount();
  }
}
