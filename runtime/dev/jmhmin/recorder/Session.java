package dev.jmhmin.recorder;

import java.util.Collections;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.LongSupplier;

/**
 * Divides the recording between tests and class fixtures, and times the test's own code.
 *
 * <p>A span is one outermost call into test code: a constructor, a fixture or the test's body.
 */
public final class Session {
  /** How often the current thread has slept, waited or parked so far. */
  public static LongSupplier waitCount;

  /** Hears the name and the arguments of each span's method that has any. */
  public static BiConsumer<String, Object[]> argumentListener;

  /** Ends a test that TestNG has reported, but whose {@code @AfterMethod} may be still to come. */
  public static Runnable ending;

  static volatile Tally run;
  static volatile Tally fixtures;
  static Thread engine;

  private static final Tally DISCARDED = new Tally(null);
  private static Set<String> testClasses = Collections.emptySet();
  private static String span;
  private static boolean argumentsDue;
  private static long spanStart;
  private static long waitsBefore;
  private static long bytesAtStart;
  private static volatile boolean handedOver;
  private static boolean excused;

  private Session() {}

  /** Starts a test class. What runs outside its tests goes to the tally that is returned. */
  public static Tally beginClass(Set<String> classes) {
    engine = Thread.currentThread();
    Recorder.own = engine;
    testClasses = classes;
    Recorder.drain(new Tally(null));
    fixtures = new Tally(new Object());
    return fixtures;
  }

  public static void beginTest(String test) {
    open();
    run.test = test;
    Threads.countAllocation(run, false);
    bytesAtStart = Features.allocated.applyAsLong(engine);
  }

  public static Tally endTest() {
    // A watchdog can get here between two runs.
    open();
    Tally tally = run;
    tally.wallNanos = System.nanoTime() - tally.openedAt;
    if (tally.ownNanos == 0 && tally.operations == 0) {
      // As with its time, a test in which no span opened is given the engine's share too.
      tally.count(
          Feature.ALLOCATED_BYTES.ordinal(), Features.allocated.applyAsLong(engine) - bytesAtStart);
    }
    Threads.countAllocation(tally, true);
    Recorder.drain(tally);
    handedOver = false;
    run = null;
    span = null;
    Recorder.own = engine;
    return tally;
  }

  /** Credits to the fixtures all that ran since the last test, an unused instance included. */
  public static void endFixtures() {
    run = null;
    Recorder.drain(fixtures);
  }

  private static void open() {
    if (run == null) {
      Recorder.drain(fixtures);
      Tally tally = new Tally(fixtures.testClass);
      tally.calls = Calls.wanted ? new CallTree() : null;
      run = tally;
    }
  }

  /** Probe: a constructor of test code starts. Engines build the instance before the test. */
  public static void construct(String type) {
    if (span == null && testClasses.contains(type)) {
      if (Thread.currentThread() == engine) {
        settle();
        open();
      }
      enter(type);
    }
  }

  /** Probe: a fixture starts that TestNG calls before it announces the test. */
  public static void prepare(String method) {
    if (span == null && fixtures != null && Thread.currentThread() == engine) {
      settle();
      open();
    }
    enter(method);
  }

  public static void settle() {
    Runnable due = ending;
    ending = null;
    if (due != null) {
      due.run();
    }
  }

  /** Probe: a method that the engine may have called starts. Its name is an interned constant. */
  public static void enter(String method) {
    if (span == null && Thread.currentThread() == engine) {
      settle();
    }
    resume(method);
  }

  /** Probe: the same, for a fixture that belongs to the test before it. */
  public static void resume(String method) {
    if (span != null || fixtures == null) {
      return;
    }
    Thread thread = Thread.currentThread();
    if (thread == engine || run != null && Threads.isTimeOutOf(run)) {
      span = method;
      argumentsDue = true;
      Recorder.own = thread;
      handedOver = false;
      excused = false;
      waitsBefore = waitCount.getAsLong();
      Features.enterTestCode();
      spanStart = System.nanoTime();
    }
  }

  /** Probe: follows {@link #enter} in a method that has parameters. */
  public static void arguments(String method, Object[] arguments) {
    if (argumentsDue && inSpan(method)) {
      argumentsDue = false;
      Features.leaveTestCode(DISCARDED);
      argumentListener.accept(method, arguments);
      Features.enterTestCode();
      spanStart = System.nanoTime();
    }
  }

  /** Probe: a method or constructor of test code returns or throws. */
  public static void exit(String method) {
    if (!inSpan(method)) {
      return;
    }
    long nanos = System.nanoTime() - spanStart;
    Tally tally = run != null ? run : fixtures;
    Features.leaveTestCode(tally);
    tally.ownNanos += nanos;
    if (!excused) {
      tally.usesThreads |= handedOver;
      tally.waits |= waitCount.getAsLong() > waitsBefore;
    }
    span = null;
    Recorder.own = engine;
  }

  private static boolean inSpan(String method) {
    return span == method && Thread.currentThread() == Recorder.own;
  }

  static boolean hasHandedOver() {
    return handedOver;
  }

  static boolean waitsAreExcused() {
    return excused;
  }

  static void noteHandOver() {
    handedOver = true;
  }

  /** Waiting for the framework's time-out thread is not the test's doing. */
  static void excuseWaits() {
    excused = true;
  }
}
