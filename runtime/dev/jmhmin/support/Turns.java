package dev.jmhmin.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.Paths;
import java.nio.file.StandardOpenOption;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * JMH's executor in each of two forks that take turns, one iteration at a time, on one core. What
 * slows the core for a while then slows both alike.
 */
public final class Turns extends ThreadPoolExecutor {
  private static final long FLOOR = 0;
  private static final long NEXT_IN_LINE = 1;

  private final Path folder = Paths.get(System.getProperty("jmhmin.turns"));
  private final FileChannel locks;
  private FileLock floor;
  private int taken;

  /** JMH calls this. There is one thread, since only generated benchmarks take turns. */
  public Turns(int threads, String name) throws IOException {
    super(threads, threads, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>());
    locks =
        FileChannel.open(
            folder.resolve("locks"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
  }

  @Override
  protected void beforeExecute(Thread worker, Runnable iteration) {
    try {
      // Classes that ask for the number of cores have done so in the first iteration.
      if (taken++ == 1) {
        keepTo(System.getProperty("jmhmin.core"));
        meet();
      }
      // Without the line, whoever has just left the floor could take it again.
      FileLock line = locks.lock(NEXT_IN_LINE, 1, false);
      floor = locks.lock(FLOOR, 1, false);
      line.release();
    } catch (IOException e) {
      abandon(e);
    }
  }

  @Override
  protected void afterExecute(Runnable iteration, Throwable thrown) {
    try {
      floor.release();
    } catch (IOException e) {
      abandon(e);
    }
  }

  /** Each side leaves one file. jmhmin leaves it for a side that has ended. */
  private void meet() throws IOException {
    Files.write(folder.resolve(System.getProperty("jmhmin.side")), new byte[0]);
    while (!Files.exists(folder.resolve("0")) || !Files.exists(folder.resolve("1"))) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
    }
  }

  /** Only this thread: the collector and the compiler keep all cores. */
  private static void keepTo(String core) {
    try {
      Path thread = Files.readSymbolicLink(Paths.get("/proc/thread-self")).getFileName();
      new ProcessBuilder("taskset", "-pc", core, thread.toString()).start().waitFor();
    } catch (IOException | InterruptedException e) {
      // Without Linux or taskset the forks still share whatever slows the whole machine.
    }
  }

  /** JMH would wait for ever for an iteration that never starts. */
  private static void abandon(IOException cause) {
    new UncheckedIOException("the forks can't take turns", cause).printStackTrace();
    Runtime.getRuntime().halt(1);
  }
}
