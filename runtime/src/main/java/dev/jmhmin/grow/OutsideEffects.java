package dev.jmhmin.grow;

/** Stops a grown run before it acts outside its JVM. Probes in the JDK call it. */
public final class OutsideEffects {
  private static final Error STOP = new Error("jmhmin stopped a run with grown inputs");

  private static volatile boolean areForbidden;
  private static volatile boolean wasAttempted;

  private OutsideEffects() {}

  public static void attempt() {
    if (areForbidden) {
      wasAttempted = true;
      throw STOP;
    }
  }

  /** Counts as an attempt unless all these bits are clear. */
  public static void attemptIf(int bits) {
    if (bits != 0) {
      attempt();
    }
  }

  static void forbid() {
    wasAttempted = false;
    areForbidden = true;
  }

  /** Tells whether there was an attempt, since code may have caught the error. */
  static boolean allow() {
    areForbidden = false;
    return wasAttempted;
  }
}
