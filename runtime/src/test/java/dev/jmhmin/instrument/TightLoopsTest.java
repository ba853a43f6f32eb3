package dev.jmhmin.instrument;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.jmhmin.recorder.CoverageRecorder;
import dev.jmhmin.recorder.RunRecord;
import dev.jmhmin.recorder.TestSession;
import java.io.IOException;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.objectweb.asm.tree.MethodNode;
import sample.Production.Loops;

/** Checks that sums in local variables give what the ordinary probes give. */
class TightLoopsTest {
  private final InstrumentedSample sample = new InstrumentedSample();

  @Test
  void onlyALoopWithoutCallsIsTight() throws IOException {
    assertTrue(hasTightLoop("tight"));
    assertFalse(hasTightLoop("calling"));
  }

  @Test
  void everyWayOutOfALoopKeepsItsCountsAndItsCoverage() {
    Random random = new Random(0);
    for (int trial = 0; trial < 500; trial++) {
      int[] values = random.ints(random.nextInt(5), 0, 8).toArray();
      // An index past the end leaves the method by an exception.
      int wanted = random.nextInt(values.length + 2) - 1;
      assertEquals(
          describe("calling", values, wanted),
          describe("tight", values, wanted),
          Arrays.toString(values) + " up to " + wanted);
    }
  }

  @Test
  void aLoopIsCountedBeforeItsMethodGoesOn() {
    AtomicReference<RunRecord> run = new AtomicReference<>();
    TestSession.beginTest("ends early");
    sample.call(Loops.class, "loopAndThen", 10, (Runnable) () -> run.set(TestSession.endTest()));
    // There are 2 before the loop and 3 after it, 2 for each test of the condition, and 2 in the
    // body.
    assertEquals("{Loops#loopAndThen=[1, 47]}", InstrumentedSample.counts(run.get()));
  }

  private String describe(String method, int[] values, int wanted) {
    RunRecord run = sample.run(Loops.class, method, values, wanted);
    List<?> covered = (List<?>) CoverageRecorder.describe(run.touched).get(0);
    long[] counts = run.counts.get(InstrumentedSample.number("Loops#" + method));
    return Arrays.toString(counts) + covered.subList(1, 3);
  }

  private static boolean hasTightLoop(String name) throws IOException {
    byte[] bytes = Files.readAllBytes(InstrumentedSample.classFile(Loops.class.getName()));
    MethodNode method =
        Probe.read(bytes).methods.stream().filter(one -> one.name.equals(name)).findFirst().get();
    return Arrays.stream(method.instructions.toArray())
        .anyMatch(new TightLoops(method, 0, true)::contains);
  }
}
