package dev.jmhmin.recorder;

/**
 * Limits counting to the time when a {@code @Benchmark} method runs, so that its set-up is left
 * out. The methods of a group overlap, and their time counts once.
 */
public final class Operations {
  static volatile boolean watching;
  static volatile boolean paused;

  private static int running;
  private static long startedAt;

  private Operations() {}

  /** Until this is called, as in a JVM that traces tests, the probes do nothing. */
  public static synchronized void watch() {
    watching = true;
    paused = true;
  }

  /** Probe: a benchmark method starts. */
  public static synchronized void enter() {
    if (watching && running++ == 0) {
      Recorder.own = Thread.currentThread();
      paused = false;
      Features.enterTestCode();
      startedAt = System.nanoTime();
    }
  }

  /** Probe: a benchmark method returns or throws. */
  public static synchronized void exit() {
    Tally run = Session.run;
    if (watching && --running == 0) {
      if (run != null) {
        run.addOperation(System.nanoTime() - startedAt);
        // The methods of a group end on other threads than they began.
        if (Thread.currentThread() == Recorder.own) {
          Features.leaveTestCode(run);
        }
      }
      paused = true;
      Recorder.own = Session.engine;
    }
  }
}
