package dev.jmhmin.worker;

import dev.jmhmin.recorder.RunRecord;
import java.lang.management.ManagementFactory;
import java.lang.management.OperatingSystemMXBean;
import java.util.concurrent.TimeUnit;

/** Adds up the time of tests that keep several threads busy, rather than sleeping in them. */
public final class BusyThreadTimer {
  /**
   * Sets the shortest test that counts. The process's clock moves in steps of 10 ms, and counts the
   * JIT compiler too.
   */
  private static final long MIN_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

  private final OperatingSystemMXBean system = ManagementFactory.getOperatingSystemMXBean();
  private long cpuAtStart;
  private long nanos;

  public void beginTest() {
    cpuAtStart = cpuNanos();
  }

  public void endTest(RunRecord run) {
    if (run.usesThreads
        && run.wallNanos > MIN_NANOS
        && cpuNanos() - cpuAtStart > run.wallNanos / 4) {
      nanos += run.wallNanos;
    }
  }

  /** Returns the time that was added up since the last call. */
  long takeNanos() {
    long taken = nanos;
    nanos = 0;
    return taken;
  }

  private long cpuNanos() {
    return system instanceof com.sun.management.OperatingSystemMXBean
        ? ((com.sun.management.OperatingSystemMXBean) system).getProcessCpuTime()
        : 0;
  }
}
