package dev.jmhmin.cost;

/**
 * Stops a run with grown inputs once it has done a given amount of work below production code. The
 * unit is about one counted instruction's time, and the same run always stops at the same place.
 */
public final class WorkLimit {
  /** Is a constant, so that the JIT compiler removes the limit from ordinary counting. */
  static final boolean IS_ON = Boolean.getBoolean("jmhmin.limitsWork");

  /** So many bytes are allocated or copied in the time of one unit. */
  private static final int BYTES_PER_UNIT = 8;

  private static final int UNITS_PER_STACK_TRACE = 2000;
  private static final int STACK_TRACES = NativeWork.STACK_TRACES.ordinal();
  private static final int COPIED_ELEMENTS = NativeWork.COPIED_ELEMENTS.ordinal();
  private static final Error STOP = new Error("jmhmin stopped a run at its limit of work");

  private static long left = Long.MAX_VALUE;
  private static long watchedCalls;

  /** An error inside the JDK could damage its state, so that gets this much longer to return. */
  private static long grace;

  private WorkLimit() {}

  public static void set(long units) {
    left = units;
    grace = units / 4;
  }

  public static long left() {
    return left;
  }

  public static boolean isReached() {
    return left < 0;
  }

  /** Returns how often a watched method has been called since the JVM started. */
  public static long watchedCalls() {
    return watchedCalls;
  }

  static void enterProduction(int method) {
    watchedCalls += MethodNames.isWatched(method) ? 1 : 0;
    if (left < 0) {
      throw STOP;
    }
  }

  static void execute(CallNode node, int instructions) {
    if (node.method != CallNode.NO_METHOD && (left -= instructions) < -grace) {
      throw STOP;
    }
  }

  static void allocate(long bytes) {
    left -= bytes / BYTES_PER_UNIT;
  }

  static void doNativeWork(int kind, int amount) {
    left -= kind == COPIED_ELEMENTS ? amount / BYTES_PER_UNIT : 0;
    left -= kind == STACK_TRACES ? UNITS_PER_STACK_TRACE : 0;
  }
}
