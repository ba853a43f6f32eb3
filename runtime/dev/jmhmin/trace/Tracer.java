package dev.jmhmin.trace;

import dev.jmhmin.recorder.Recorder;
import dev.jmhmin.recorder.Session;
import dev.jmhmin.recorder.Threads;
import dev.jmhmin.worker.Channel;
import dev.jmhmin.worker.Failures;
import dev.jmhmin.worker.JvmDefaults;
import dev.jmhmin.worker.Symbols;
import dev.jmhmin.worker.Watchdog;
import java.io.IOException;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.core.LauncherFactory;

/** The worker that traces test classes, one on each request. */
public final class Tracer {
  final Channel channel = new Channel();
  final Symbols symbols = new Symbols();
  final Launcher launcher = LauncherFactory.create();
  final JvmDefaults defaults = new JvmDefaults();
  final Watchdog watchdog = new Watchdog(this::lastWords);

  private volatile ClassTrace current;

  private Tracer() throws IOException {}

  public static void main(String[] args) throws IOException {
    PrintStream err = System.err;
    try {
      Session.waitCount = Tracer::waitCount;
      new Tracer().serve();
    } catch (RuntimeException | Error e) {
      e.printStackTrace(err);
      Runtime.getRuntime().halt(1);
    }
  }

  @SuppressWarnings("deprecation") // Thread.threadId() needs Java 19.
  private static long waitCount() {
    ThreadMXBean threads = ManagementFactory.getThreadMXBean();
    return threads.getThreadInfo(Thread.currentThread().getId()).getWaitedCount();
  }

  private void serve() {
    waitCount();
    channel.send("ready");
    while (true) {
      current = new ClassTrace(this, channel.next());
      try {
        current.trace();
      } catch (RuntimeException | Error e) {
        // Engines let out what they can't recover from, such as an OutOfMemoryError.
        lastWords("fails", Failures.describe(e));
        Runtime.getRuntime().halt(1);
      }
      watchdog.allow(0);
      while (!Recorder.PROBLEMS.isEmpty()) {
        channel.send("warning", "text", Recorder.PROBLEMS.remove());
      }
      current.finish(Threads.anyLeftRunning());
    }
  }

  private void lastWords(String reason, String detail) {
    if (current != null) {
      current.lastWords(reason, detail);
    }
  }
}
