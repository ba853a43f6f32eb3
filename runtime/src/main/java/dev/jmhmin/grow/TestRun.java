package dev.jmhmin.grow;

import dev.jmhmin.cost.WorkLimit;
import dev.jmhmin.inputs.Copies;
import dev.jmhmin.inputs.Way;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Runs a test once, either as it is written or with some of its inputs grown. */
public final class TestRun {
  private static TestRun current;

  /** Says how a run ended. In lower case, the names are those of {@code Ending} in jmhmin. */
  public enum Ending {
    FINISHED,
    /** A call threw that does not throw on the test's own inputs. */
    THREW,
    /** The run reached the limit for work or memory. */
    TOO_LARGE,
    /** The run was about to use a file, a socket, a process or another thread. */
    HAS_EFFECTS
  }

  /** Runs the test with its fixtures. */
  public interface Test {
    void run() throws Throwable;
  }

  private final Thread thread = Thread.currentThread();
  private final Map<String, List<MadeCall>> callsByCallee = new HashMap<>();
  private final Results results = new Results();

  /** These two are null in a run on the test's own inputs. */
  private final Growth growth;

  private final TestRun asWritten;

  private CallListener listener;
  private Ending ending = Ending.FINISHED;
  private boolean isInProductionCode;

  /** Prepares a run on the test's own inputs. */
  public TestRun() {
    this(null, null);
  }

  /** Prepares a run with grown inputs. The other run must have ended. */
  public TestRun(Growth growth, TestRun asWritten) {
    this.growth = growth;
    this.asWritten = asWritten;
  }

  /** Returns the running test's run, unless a callback or another thread asks. */
  static TestRun outsideProductionCode() {
    TestRun run = current;
    boolean isOutside = run != null && run.thread == Thread.currentThread();
    return isOutside && !run.isInProductionCode ? run : null;
  }

  /** Runs the test. Only a run on its own inputs may act outside the JVM. */
  public Ending run(Test test) {
    current = this;
    if (growth != null) {
      OutsideEffects.forbid();
    }
    try {
      test.run();
    } catch (Throwable e) {
      // The test's own code may well fail on results that it did not expect.
      noteMemoryLimit(e);
      results.addException(e.getCause() == null ? e : e.getCause());
    } finally {
      current = null;
      Thread.interrupted();
      if (growth != null && OutsideEffects.allow()) {
        ending = Ending.HAS_EFFECTS;
      } else if (WorkLimit.isReached()) {
        ending = Ending.TOO_LARGE;
      }
    }
    return ending;
  }

  public Results results() {
    return results;
  }

  /** Returns the work of each call of the method that the growth is about, or 0 if it threw. */
  public List<Long> workByCall() {
    List<Long> work = new ArrayList<>();
    callsByCallee.forEach(
        (callee, calls) -> {
          if (growth != null && growth.isAbout(callee)) {
            calls.forEach(call -> work.add(call.threw || !call.reachesChange ? 0 : call.work));
          }
        });
    return work;
  }

  void tell(CallListener listener) {
    this.listener = listener;
  }

  Growth growth() {
    return growth;
  }

  /** Makes one call into production code for the test. */
  Object call(ProductionCall site, String callee, Object[] values) throws Throwable {
    isInProductionCode = true;
    try {
      MadeCall call = new MadeCall(site, callee, values);
      List<MadeCall> earlier = callsByCallee.computeIfAbsent(callee, key -> new ArrayList<>());
      earlier.add(call);
      if (listener != null) {
        listener.before(call, values);
      }
      Object result = callAndRecord(call, earlier.size() - 1, values);
      if (listener != null) {
        listener.after(call, result);
      }
      return result;
    } finally {
      isInProductionCode = false;
    }
  }

  private Object callAndRecord(MadeCall call, int index, Object[] values) throws Throwable {
    MadeCall original = asWritten == null ? null : asWritten.madeCall(call, index);
    boolean mayGrow = original != null && !original.threw;
    long left = WorkLimit.left();
    long watchedCalls = WorkLimit.watchedCalls();
    try {
      Object result = mayGrow ? callGrown(call, original, index, values) : call.site.invoke(values);
      results.add(call.callee, result);
      return result;
    } catch (Throwable e) {
      call.threw = true;
      results.addException(e);
      if (growth == null || original != null && original.threw) {
        throw e;
      }
      ending = ending == Ending.FINISHED ? Ending.THREW : ending;
      noteMemoryLimit(e);
      if (!mayGrow || ending != Ending.THREW || e instanceof Error) {
        throw e;
      }
      // The run no longer counts, but its later calls still show which one is worth growing alone.
      return call.site.invoke(values);
    } finally {
      call.work = left - WorkLimit.left();
      call.reachesChange = WorkLimit.watchedCalls() > watchedCalls;
    }
  }

  private MadeCall madeCall(MadeCall like, int index) {
    List<MadeCall> calls = callsByCallee.getOrDefault(like.callee, Collections.emptyList());
    return index < calls.size() && calls.get(index).site == like.site ? calls.get(index) : null;
  }

  private Object callGrown(MadeCall call, MadeCall original, int index, Object[] values)
      throws Throwable {
    ProductionCall site = call.site;
    Object[] grown = values.clone();
    for (int at = site.firstArgument; at < values.length; at++) {
      // A value of another size comes from a grown input, and growing it again would square it.
      if (call.sizes[at] == original.sizes[at]
          && growth.grows(call.callee, index, at - site.firstArgument)) {
        Object value = growth.way.grow(values[at], growth.size);
        call.isGrown[at] =
            value != values[at] && site.type.wrap().parameterType(at).isInstance(value);
        grown[at] = call.isGrown[at] ? value : values[at];
      }
    }
    call.isRepeated = site.firstArgument == 1 && growth.repeats(call.callee, index);
    Object result = site.invoke(grown);
    for (int copy = 1; call.isRepeated && copy < growth.size; copy++) {
      Object[] next = grown.clone();
      for (int at = 1; growth.variesRepeats && at < next.length; at++) {
        next[at] = Copies.distinct(grown[at], copy);
      }
      site.invoke(next);
    }
    return result;
  }

  private void noteMemoryLimit(Throwable thrown) {
    for (Throwable cause : new Throwable[] {thrown, thrown.getCause()}) {
      if (cause instanceof VirtualMachineError || cause instanceof Way.TooLarge) {
        ending = Ending.TOO_LARGE;
      }
    }
  }
}
