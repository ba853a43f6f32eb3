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
 * Serves as JMH's executor in each of two forks, and makes them take turns on one core, one
 * iteration at a time. Whatever slows the core for a while then slows both alike.
 */
public final class AlternatingExecutor extends ThreadPoolExecutor {
  private static final long RUNNING_LOCK = 0;
  private static final long WAITING_LOCK = 1;

  private final Path folder = Paths.get(System.getProperty("jmhmin.turns"));
  private final FileChannel locks;
  private FileLock running;
  private int iterations;

  /**
   * Creates the executor when JMH asks for it. There is one thread, since only generated benchmarks
   * take turns.
   */
  public AlternatingExecutor(int threads, String name) throws IOException {
    super(threads, threads, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>());
    locks =
        FileChannel.open(
            folder.resolve("locks"), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
  }

  @Override
  protected void beforeExecute(Thread worker, Runnable iteration) {
    try {
      // Classes that ask for the number of cores have done so in the first iteration.
      if (iterations++ == 1) {
        CorePinning.pinCurrentThread();
        awaitOtherFork();
      }
      // Without this first lock, the fork that has just had its turn could take the next too.
      FileLock waiting = locks.lock(WAITING_LOCK, 1, false);
      running = locks.lock(RUNNING_LOCK, 1, false);
      waiting.release();
    } catch (IOException e) {
      halt(e);
    }
  }

  @Override
  protected void afterExecute(Runnable iteration, Throwable thrown) {
    try {
      running.release();
    } catch (IOException e) {
      halt(e);
    }
  }

  /**
   * Waits until both forks have written their file. jmhmin writes the file for a fork that has
   * ended.
   */
  private void awaitOtherFork() throws IOException {
    Files.write(folder.resolve(System.getProperty("jmhmin.side")), new byte[0]);
    while (!Files.exists(folder.resolve("0")) || !Files.exists(folder.resolve("1"))) {
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
    }
  }

  /** Ends the JVM, since JMH would wait for ever for an iteration that never starts. */
  private static void halt(IOException cause) {
    new UncheckedIOException("the forks can't take turns", cause).printStackTrace();
    Runtime.getRuntime().halt(1);
  }
}
