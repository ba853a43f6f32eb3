package dev.jmhmin.recorder;

/**
 * Ends a test before its time, by failing it at the end of a loop in its own code. A test must cope
 * with a failed assertion there, while production code need not cope with an error just anywhere.
 */
public final class EarlyStop {
  /** Holds the stop that is to come, or null. */
  private static volatile EarlyStop due;

  /** Says why the test is stopped. */
  public final String reason;

  private final RunRecord run;
  private final String testMethod;

  private EarlyStop(RunRecord run, String testMethod, String reason) {
    this.run = run;
    this.testMethod = testMethod;
    this.reason = reason;
  }

  /** Has a run stopped at the next chance in the method of this name, unless it was already. */
  public static void request(RunRecord run, String testMethod, String reason) {
    boolean mayStop = run.stop == null && !run.hadExternalEffect();
    due = mayStop ? new EarlyStop(run, "#" + testMethod + "(", reason) : null;
  }

  /** Withdraws any request. */
  public static void cancel() {
    due = null;
  }

  /** Returns whether a run that is still going on has used another thread, or slept. */
  public static boolean isNoisy(RunRecord run) {
    return run.usesThreads
        || run.waits
        || TestSession.hasUsedAnotherThread() && !TestSession.ignoresWaits();
  }

  /** Throws if the running test is to be stopped. A probe calls this. */
  public static void atEndOfLoop() {
    EarlyStop stop = due;
    if (stop != null && Thread.currentThread() == Recorder.testThread) {
      stop.throwIfSafe();
    }
  }

  /** A fixture must run to its end, and so must a test that may have files to clear away. */
  private void throwIfSafe() {
    if (run == TestSession.currentRun
        && run.stop == null
        && StaticInitialisers.running == 0
        && TestSession.isInMethod(testMethod)
        && !run.hadExternalEffect()) {
      run.stop = this;
      throw new AssertionError("jmhmin has stopped this test, since it is " + reason);
    }
  }
}
