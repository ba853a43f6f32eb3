package dev.jmhmin.recorder;

import java.util.IdentityHashMap;
import java.util.Map;

/** Knows which test started each thread, and so whose calls the thread makes. */
public final class Threads {
  private static final String[] TIME_OUT_THREADS = {
    "Time-limited test", "junit-timeout-thread", "junit-jupiter-timeout", "TestNG-method="
  };

  private static final Origin UNKNOWN = new Origin(new Tally(null), false);
  private static final Map<Thread, Origin> ORIGINS = new IdentityHashMap<>();
  private static final Map<Thread, Calls.Caller> CALLERS = new IdentityHashMap<>();

  /**
   * By a thread's hash. A mocking agent can make a ThreadLocal call traced code, and so a probe.
   */
  private static final Seen[] SEEN = new Seen[1024];

  /** Stands in, and records nothing, while a thread's own is looked up or made. */
  private static final Calls.Caller PENDING = new Calls.Caller();

  static {
    PENDING.hidden = Integer.MAX_VALUE / 2;
    // Loading a class can pass a probe too.
    seen();
  }

  private Threads() {}

  private static final class Origin {
    final Tally startedIn;
    final boolean timeOut;

    /** What the thread had allocated when it was last looked at. */
    long bytes;

    Origin(Tally startedIn, boolean timeOut) {
      this.startedIn = startedIn;
      this.timeOut = timeOut;
    }

    boolean belongsTo(Tally run) {
      // A pool that a class fixture or an earlier run of this test started still works for it.
      return startedIn == run
          || startedIn.testClass == run.testClass
              && (startedIn == Session.fixtures
                  || startedIn.test != null && startedIn.test.equals(run.test));
    }
  }

  private static final class Seen {
    final Thread thread = Thread.currentThread();
    Origin origin = UNKNOWN;
    Calls.Caller caller = PENDING;
  }

  private static Origin mine() {
    return seen().origin;
  }

  static Calls.Caller caller() {
    return seen().caller;
  }

  private static Seen seen() {
    Seen seen = SEEN[slot()];
    if (seen == null || seen.thread != Thread.currentThread()) {
      // For any probe that the JDK's collections lead to.
      SEEN[slot()] = seen = new Seen();
      Calls.Caller fresh = new Calls.Caller();
      synchronized (ORIGINS) {
        Calls.Caller known = Calls.ON ? CALLERS.putIfAbsent(seen.thread, fresh) : null;
        seen.caller = known == null ? fresh : known;
        seen.origin = ORIGINS.getOrDefault(seen.thread, UNKNOWN);
      }
    }
    return seen;
  }

  private static int slot() {
    return System.identityHashCode(Thread.currentThread()) & SEEN.length - 1;
  }

  /** Probe inside the JDK: the current thread starts another. */
  public static void starts(Thread thread) {
    Tally run = Session.run;
    Tally parent =
        Thread.currentThread() != Recorder.own && Thread.currentThread() != Session.engine
            ? mine().startedIn
            : run != null ? run : Session.fixtures;
    if (parent == null) {
      return;
    }
    boolean timeOut = isTimeOut(thread);
    boolean isNew;
    synchronized (ORIGINS) {
      // A virtual thread passes two methods called start.
      isNew = ORIGINS.put(thread, new Origin(parent, timeOut)) == null;
    }
    if (parent == run && timeOut) {
      Session.excuseWaits();
    } else if (parent == run) {
      run.usesThreads = true;
    }
    if (run != null
        && (parent == run || Session.hasHandedOver())
        && isNew
        && !timeOut
        && !isTheJdks(thread)
        && !Operations.paused) {
      run.count(Feature.THREADS.ordinal(), 1);
    }
  }

  /** Probe inside the JDK: the current thread is about to end. */
  public static void ends() {
    Tally run = Session.run;
    synchronized (ORIGINS) {
      if (run != null) {
        countAllocation(run, Thread.currentThread(), true);
      }
      // The JVM gives wrong figures for a thread while it takes it down.
      ORIGINS.remove(Thread.currentThread());
      CALLERS.remove(Thread.currentThread());
    }
    SEEN[slot()] = null;
  }

  /** A virtual thread ends without passing the probe. */
  private static void forgetEnded() {
    ORIGINS.keySet().removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
    CALLERS.keySet().removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
  }

  /** Looks at what the test's other threads have allocated, and credits what is new if asked to. */
  static void countAllocation(Tally run, boolean credit) {
    synchronized (ORIGINS) {
      forgetEnded();
      for (Thread thread : ORIGINS.keySet()) {
        countAllocation(run, thread, credit);
      }
    }
  }

  private static void countAllocation(Tally run, Thread thread, boolean credit) {
    Origin origin = ORIGINS.get(thread);
    long bytes = origin == null || origin.timeOut ? -1 : Features.allocated.applyAsLong(thread);
    if (origin != null && bytes > origin.bytes) {
      if (credit && (run.usesThreads || origin.belongsTo(run))) {
        run.count(Feature.ALLOCATED_BYTES.ordinal(), bytes - origin.bytes);
      }
      origin.bytes = bytes;
    }
  }

  /** Whether the test or its class's fixtures started the current thread. */
  static boolean belongsTo(Tally run) {
    return mine().belongsTo(run);
  }

  /** Probe inside the JDK: the current thread gives work to a pool, or wakes another thread. */
  public static void handsOver() {
    if (Thread.currentThread() == Recorder.own) {
      Session.noteHandOver();
    }
  }

  /** Probe: the project or a library is about to sleep. */
  public static void sleeps() {
    Tally run = Session.run;
    if (run != null && (Thread.currentThread() == Recorder.own || worksForTest())) {
      run.waits = true;
    }
    Features.use(Feature.SLEEPS.ordinal());
  }

  /** Whether the current thread, which is not the test's own, works for the running test. */
  static boolean worksForTest() {
    if (Operations.watching) {
      // Benchmarks share pools, which stay from whichever came first.
      return !Operations.paused;
    }
    Tally run = Session.run;
    Origin origin = mine();
    if (run == null || !origin.belongsTo(run)) {
      return false;
    }
    // Every basic block comes here, and a volatile write costs far more than a read.
    if (!run.helped) {
      run.helped = true;
    }
    if (!origin.timeOut && !run.usesThreads) {
      run.usesThreads = true;
    }
    return true;
  }

  static boolean isTimeOutOf(Tally run) {
    Origin origin = mine();
    return origin.timeOut && origin.belongsTo(run);
  }

  /** Whether a thread that some test left behind is still using a core. */
  public static boolean anyLeftRunning() {
    synchronized (ORIGINS) {
      forgetEnded();
      for (Thread thread : ORIGINS.keySet()) {
        StackTraceElement[] stack = thread.getStackTrace();
        // A thread that is blocked in a system call is RUNNABLE too.
        if (thread.getState() == Thread.State.RUNNABLE
            && stack.length > 0
            && !stack[0].isNativeMethod()) {
          return true;
        }
      }
      return false;
    }
  }

  /** Such as the carriers of virtual threads, which come and go as the JDK sees fit. */
  private static boolean isTheJdks(Thread thread) {
    return thread.getClass().getName().startsWith("jdk.internal.")
        || thread.getName().startsWith("process reaper");
  }

  private static boolean isTimeOut(Thread thread) {
    for (String prefix : TIME_OUT_THREADS) {
      if (thread.getName().startsWith(prefix)) {
        return true;
      }
    }
    // Before 4.12, JUnit gave the thread no name.
    return thread.getClass().getName().startsWith("org.junit.");
  }
}
