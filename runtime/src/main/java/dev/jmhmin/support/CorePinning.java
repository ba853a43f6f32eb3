package dev.jmhmin.support;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;

/** Keeps the two sides of a comparison on one core, since the cores of a shared machine differ. */
public final class CorePinning {
  private CorePinning() {}

  /**
   * Pins the current thread to the core that jmhmin has named, if it has. The garbage collector and
   * the compiler keep all cores.
   */
  public static void pinCurrentThread() {
    String core = System.getProperty("jmhmin.core");
    if (core == null) {
      return;
    }
    try {
      Path thread = Files.readSymbolicLink(Paths.get("/proc/thread-self")).getFileName();
      new ProcessBuilder("taskset", "-pc", core, thread.toString()).start().waitFor();
    } catch (IOException | InterruptedException e) {
      // jmhmin has tried taskset, and unpinned forks still share whatever slows the whole machine.
    }
  }
}
