package dev.jmhmin.recorder;

import java.util.ArrayList;
import java.util.List;

/** Puts each production call into the running test's {@link CallTree}, if trees are wanted. */
public final class Calls {
  /** The most calls that a tree holds, or 0 if none is recorded. */
  public static final int CAP = Integer.getInteger("jmhmin.maxCalls", 0);

  public static final boolean ON = CAP > 0;
  public static final boolean ARGUMENTS = Boolean.getBoolean("jmhmin.arguments");

  /** Whether the next runs are recorded. */
  public static volatile boolean wanted = ON;

  /** Whether no thread is the test's own, as in a group of benchmark methods. */
  public static volatile boolean leaderless;

  private Calls() {}

  /** One thread. */
  static final class Caller {
    /** The strands that it left, each to run a task of a fork-join pool. */
    final List<Strand> suspended = new ArrayList<>();

    Strand strand;
    int hidden;
  }

  /** Probe: a method starts. Its arguments go to the strand, which is null if none records it. */
  public static Strand enter(int method) {
    Strand strand = current();
    return strand != null && strand.enter(method) ? strand : null;
  }

  /** Probe: follows {@link #enter}. */
  public static Strand argument(Strand strand, long value) {
    if (strand != null) {
      strand.addArgument(value);
    }
    return strand;
  }

  /** Probe: follows {@link #enter}. */
  public static Strand argument(Strand strand, double value) {
    return argument(strand, Double.doubleToLongBits(value));
  }

  /** Probe: follows {@link #enter}. */
  public static Strand argument(Strand strand, Object value) {
    if (strand != null) {
      // Reflection can load classes, and so call a loader of the project's.
      hide(1);
      try {
        strand.addArgument(strand.values.hash(value));
      } finally {
        hide(-1);
      }
    }
    return strand;
  }

  /** Probe: a method does one of the things that {@link Strand} names. */
  public static void step(int step) {
    Strand strand = current();
    if (strand != null) {
      strand.step(step);
    }
  }

  /** Probe inside the JDK. Any thread may take such a task, the one that waits for it too. */
  public static void startTask() {
    Caller caller = Threads.caller();
    caller.suspended.add(caller.strand);
    caller.strand = null;
  }

  /** Probe inside the JDK. */
  public static void endTask() {
    Caller caller = Threads.caller();
    if (!caller.suspended.isEmpty()) {
      caller.strand = caller.suspended.remove(caller.suspended.size() - 1);
    }
  }

  /** With 1 the current thread's calls stop being recorded, until -1 undoes that. */
  static void hide(int change) {
    if (ON) {
      Threads.caller().hidden += change;
    }
  }

  private static Strand current() {
    Tally run = Session.run;
    CallTree tree = run == null ? null : run.calls;
    if (tree == null || tree.isCut() || Operations.paused) {
      return null;
    }
    Caller caller = Threads.caller();
    Thread thread = Thread.currentThread();
    boolean own = thread == Recorder.own || thread == Session.engine;
    if (caller.hidden > 0 || !own && !Threads.worksForTest() && !Features.helps(run)) {
      return null;
    }
    // A mocking agent can make a list call traced code.
    caller.hidden++;
    try {
      if (own && !leaderless && caller.suspended.isEmpty()) {
        return tree.main;
      } else if (caller.strand == null || caller.strand.tree != tree) {
        caller.strand = tree.branch();
      }
      return caller.strand;
    } finally {
      caller.hidden--;
    }
  }
}
