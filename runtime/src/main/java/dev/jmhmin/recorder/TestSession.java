package dev.jmhmin.recorder;

import java.util.Collections;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;

/**
 * Divides what is recorded between tests and class fixtures, and times the test's own code.
 *
 * <p>Only the outermost calls into test code are timed: a constructor, a fixture or the test's
 * body.
 */
public final class TestSession {
  /** Gives how often the current thread has slept, waited or parked so far. */
  public static LongSupplier waitCount;

  /** Receives the name and the arguments of each outermost call that has arguments. */
  public static BiConsumer<String, Object[]> argumentListener;

  /** Ends a test that TestNG has reported, but whose {@code @AfterMethod} may be still to come. */
  public static Runnable pendingEnd;

  /** Holds the record of the running test, or null between tests. */
  static volatile RunRecord currentRun;

  /** Holds the record of what the current class runs outside its tests. */
  static volatile RunRecord fixtures;

  static Thread engineThread;

  private static final RunRecord DISCARDED = new RunRecord(null);
  private static Set<String> testClasses = Collections.emptySet();

  /** Names the outermost call into test code that is in progress, or is null. */
  private static String timedMethod;

  private static boolean expectsArguments;
  private static long timedSince;
  private static long waitsBefore;
  private static long bytesAtStart;
  private static volatile boolean usedAnotherThread;
  private static boolean waitsIgnored;

  private TestSession() {}

  /**
   * Starts a test class, and returns the record of what runs outside its tests. A constructor of
   * one of the given classes starts a test.
   */
  public static RunRecord beginClass(Set<String> classes) {
    engineThread = Thread.currentThread();
    Recorder.testThread = engineThread;
    testClasses = classes;
    Recorder.drain(new RunRecord(null));
    fixtures = new RunRecord(new Object());
    return fixtures;
  }

  /** Starts to record a run of the test with this unique id, and returns its record. */
  public static RunRecord beginTest(String test) {
    ensureRun();
    currentRun.test = test;
    ThreadTracker.countAllocation(currentRun, false);
    bytesAtStart = FeatureCounter.allocatedBytes.applyAsLong(engineThread);
    return currentRun;
  }

  /** Ends the running test, and returns its record. */
  public static RunRecord endTest() {
    // A watchdog can get here between two runs.
    ensureRun();
    RunRecord record = currentRun;
    record.wallNanos = System.nanoTime() - record.openedAt;
    if (record.testCodeNanos == 0 && record.operations == 0) {
      // As with its time, a test in which no call was timed is given the engine's share too.
      record.count(
          Feature.ALLOCATED_BYTES.ordinal(),
          FeatureCounter.allocatedBytes.applyAsLong(engineThread) - bytesAtStart);
    }
    ThreadTracker.countAllocation(record, true);
    Recorder.drain(record);
    usedAnotherThread = false;
    currentRun = null;
    timedMethod = null;
    Recorder.testThread = engineThread;
    return record;
  }

  /**
   * Credits to the fixtures all that ran since the last test, including the construction of an
   * instance that no test used.
   */
  public static void endFixtures() {
    currentRun = null;
    Recorder.drain(fixtures);
  }

  private static void ensureRun() {
    if (currentRun == null) {
      Recorder.drain(fixtures);
      RunRecord record = new RunRecord(fixtures.testClass);
      record.calls = CallRecorder.recordsNextRun ? new CallTree() : null;
      currentRun = record;
    }
  }

  /**
   * Records that a constructor of test code starts. Engines build the instance before they announce
   * the test. A probe calls this.
   */
  public static void construct(String type) {
    if (timedMethod == null && testClasses.contains(type)) {
      if (Thread.currentThread() == engineThread) {
        runPendingEnd();
        ensureRun();
      }
      enter(type);
    }
  }

  /**
   * Records the start of a fixture that TestNG calls before it announces the test. A probe calls
   * this.
   */
  public static void enterBeforeMethod(String method) {
    if (timedMethod == null && fixtures != null && Thread.currentThread() == engineThread) {
      runPendingEnd();
      ensureRun();
    }
    enter(method);
  }

  /** Ends the previous test now, if its end was put off. */
  public static void runPendingEnd() {
    Runnable due = pendingEnd;
    pendingEnd = null;
    if (due != null) {
      due.run();
    }
  }

  /**
   * Records the start of a method that the engine may have called. Its name must be an interned
   * constant. A probe calls this.
   */
  public static void enter(String method) {
    if (timedMethod == null && Thread.currentThread() == engineThread) {
      runPendingEnd();
    }
    enterWithinTest(method);
  }

  /**
   * Records the same as {@link #enter}, but does not end the previous test, to which TestNG's
   * {@code @AfterMethod} belongs. A probe calls this.
   */
  public static void enterWithinTest(String method) {
    if (timedMethod != null || fixtures == null) {
      return;
    }
    Thread thread = Thread.currentThread();
    if (thread == engineThread || currentRun != null && ThreadTracker.isTimeOutOf(currentRun)) {
      timedMethod = method;
      expectsArguments = true;
      Recorder.testThread = thread;
      usedAnotherThread = false;
      waitsIgnored = false;
      waitsBefore = waitCount.getAsLong();
      FeatureCounter.enterTestCode();
      timedSince = System.nanoTime();
    }
  }

  /**
   * Passes the arguments of an outermost call to the listener. A probe calls this after {@link
   * #enter}.
   */
  public static void arguments(String method, Object[] arguments) {
    if (expectsArguments && isTiming(method)) {
      expectsArguments = false;
      FeatureCounter.leaveTestCode(DISCARDED);
      argumentListener.accept(method, arguments);
      FeatureCounter.enterTestCode();
      timedSince = System.nanoTime();
    }
  }

  /** Records that a method or constructor of test code returns or throws. A probe calls this. */
  public static void exit(String method) {
    if (!isTiming(method)) {
      return;
    }
    long nanos = System.nanoTime() - timedSince;
    RunRecord record = currentRun != null ? currentRun : fixtures;
    FeatureCounter.leaveTestCode(record);
    record.testCodeNanos += nanos;
    if (!waitsIgnored) {
      record.usesThreads |= usedAnotherThread;
      record.waits |= waitCount.getAsLong() > waitsBefore;
    }
    timedMethod = null;
    Recorder.testThread = engineThread;
  }

  private static boolean isTiming(String method) {
    return timedMethod == method && Thread.currentThread() == Recorder.testThread;
  }

  /** Returns whether the id of the outermost call into test code contains this text. */
  static boolean isInMethod(String part) {
    return timedMethod != null && timedMethod.contains(part);
  }

  static boolean hasUsedAnotherThread() {
    return usedAnotherThread;
  }

  static boolean ignoresWaits() {
    return waitsIgnored;
  }

  static void noteUseOfAnotherThread() {
    usedAnotherThread = true;
  }

  /**
   * Ignores the waits of the current call, since the framework, and not the test, waits for a
   * time-out thread.
   */
  static void ignoreWaits() {
    waitsIgnored = true;
  }
}
