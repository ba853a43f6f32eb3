package dev.jmhmin.instrument;

import static java.util.Arrays.asList;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import dev.jmhmin.cost.CallProfile;
import dev.jmhmin.cost.Stopwatch;
import dev.jmhmin.cost.ThreadCalls;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.ClassReader;
import sample.Costly;

/** Checks the probes that count cost and time methods. The JDK has no probes in these tests. */
class CostProbesTest {
  private static final String SAMPLE = "sample.Costly";

  /** Loads instrumented copies of the sample's classes, which the JVM then verifies. */
  private static final class Loader extends ClassLoader {
    private final Function<ClassReader, byte[]> instrumenter;

    Loader(Function<ClassReader, byte[]> instrumenter) {
      super(CostProbesTest.class.getClassLoader());
      this.instrumenter = instrumenter;
    }

    @Override
    protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
      if (!name.startsWith(SAMPLE)) {
        return super.loadClass(name, resolve);
      }
      Class<?> known = findLoadedClass(name);
      try {
        byte[] bytes = known == null ? instrumenter.apply(new ClassReader(name)) : null;
        return known == null ? defineClass(name, bytes, 0, bytes.length) : known;
      } catch (IOException e) {
        throw new ClassNotFoundException(name, e);
      }
    }

    void call(String method) throws ReflectiveOperationException {
      loadClass(SAMPLE).getMethod(method).invoke(null);
    }
  }

  @Test
  void countsEachInstructionOfALoop() throws Exception {
    assertEquals(4L + 3 * 11 + 6 * 10 + 2, count("loop", true).get("loop").get("instructions"));
  }

  @Test
  @SuppressWarnings("deprecation") // Thread.threadId() needs Java 19.
  void countsTheBytesThatTheJvmAllocates() throws Exception {
    ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long thread = Thread.currentThread().getId();
    long real = 0;
    for (int run = 0; run < 2; run++) {
      long start = threads.getThreadAllocatedBytes(thread);
      long empty = threads.getThreadAllocatedBytes(thread) - start;
      Costly.allocate();
      real = threads.getThreadAllocatedBytes(thread) - start - 2 * empty;
    }
    assertEquals(real, count("allocate", false).get("allocate").get("allocated_bytes"));
  }

  @Test
  void countsCopiesLocksAndWaits() throws Exception {
    Map<?, ?> work = count("workNatively", true).get("workNatively");
    assertEquals(
        asList(7L, 2L, 1L),
        asList(work.get("copied_elements"), work.get("locks"), work.get("waits")));
  }

  @Test
  void chargesWhatFollowsAnExceptionToTheMethodThatCaughtIt() throws Exception {
    assertEquals(
        asList(
            "catchAndGoOn", "catchAndGoOn/loop", "catchAndGoOn/passOn", "catchAndGoOn/passOn/fail"),
        new ArrayList<>(count("catchAndGoOn", true).keySet()));
  }

  @Test
  void foldsRecursionButKeepsAllWorkBelowAWatchedMethod() throws Exception {
    Map<String, Map<?, ?>> folded = count("recurse", true);
    assertEquals(
        asList("recurse", "recurse/even", "recurse/even/odd"), new ArrayList<>(folded.keySet()));
    long all = folded.values().stream().mapToLong(work -> (Long) work.get("instructions")).sum();

    Map<String, Map<?, ?>> watched = count("recurse", false, SAMPLE + "#odd(I)Z");
    long outside = (Long) watched.get("recurse").get("instructions");
    assertEquals(all - outside, watched.get("recurse/odd").get("instructions"));
    assertTrue(outside < 30, "only the first call of even is outside odd, and not " + outside);
  }

  @Test
  void countsTheWorkOfAThreadThatHasEnded() throws Exception {
    assertEquals(count("loop", true).get("loop"), count("loopOnAnotherThread", true).get("loop"));
  }

  @Test
  void timesOnlyTheOutermostCallsEvenOfAConstructorThatThrows() throws Exception {
    String refusing = SAMPLE + "$Refusing#<init>";
    Set<String> timed = new HashSet<>(asList(refusing + "(I)V", refusing + "(IZ)V"));
    timed.add(SAMPLE + "#odd(I)Z");
    Loader loader = new Loader(new StopwatchInstrumenter(timed)::instrument);
    loader.call("constructThrice");
    assertEquals(3, Stopwatch.takeEntries());
    loader.call("recurse");
    assertEquals(1, Stopwatch.takeEntries());
  }

  /** Returns the work of each call path in the second call of a sample method. */
  private static Map<String, Map<?, ?>> count(String method, boolean all, String... watched)
      throws ReflectiveOperationException {
    ThreadCalls.blockedCount = thread -> 0;
    Set<String> production = Collections.singleton(SAMPLE);
    Loader loader =
        new Loader(new CostInstrumenter(production, new HashSet<>(asList(watched)))::instrument);
    CallProfile profile = null;
    for (int run = 0; run < 2; run++) {
      loader.call(method);
      profile = new CallProfile(all);
      ThreadCalls.moveInto(profile);
    }
    List<String> paths = new ArrayList<>();
    Map<String, Map<?, ?>> work = new TreeMap<>();
    for (Object described : profile.describe()) {
      Map<?, ?> path = (Map<?, ?>) described;
      Integer caller = (Integer) path.get("caller");
      String name = path.get("method").toString().replaceAll(".*#|\\(.*", "");
      paths.add(caller == null || caller == 0 ? name : paths.get(caller) + "/" + name);
      if (caller != null) {
        work.put(paths.get(paths.size() - 1), (Map<?, ?>) path.get("work"));
      }
    }
    return work;
  }
}
