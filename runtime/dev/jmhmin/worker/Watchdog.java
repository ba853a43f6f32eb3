package dev.jmhmin.worker;

import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;

/** Lets a worker say what happened before it dies of a hang or of {@code System.exit}. */
public final class Watchdog {
  private final Thread worker = Thread.currentThread();
  private final BiConsumer<String, String> lastWords;
  private volatile long limitMillis;
  private volatile long fedAt;

  /** The consumer is given the reason and the detail. */
  public Watchdog(BiConsumer<String, String> lastWords) {
    this.lastWords = lastWords;
    Runtime.getRuntime().addShutdownHook(new Thread(() -> die("exits", "it calls System.exit")));
    Thread watcher = new Thread(this::watch, "jmhmin-watchdog");
    watcher.setDaemon(true);
    watcher.start();
  }

  /** Allows this long from now. Zero allows any time. */
  public void allow(long millis) {
    fedAt = System.nanoTime();
    limitMillis = millis;
  }

  private void watch() {
    while (true) {
      Thread.interrupted();
      LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(100));
      long limit = limitMillis;
      if (limit > 0 && System.nanoTime() - fedAt > TimeUnit.MILLISECONDS.toNanos(limit)) {
        die("hangs", "still running after " + limit / 1000.0 + " s, at " + whereabouts());
      }
    }
  }

  private String whereabouts() {
    for (StackTraceElement frame : worker.getStackTrace()) {
      if (!frame.getClassName().matches("(java|jdk|sun|dev\\.jmhmin)\\..*")) {
        return frame.toString();
      }
    }
    return "an unknown place";
  }

  private synchronized void die(String reason, String detail) {
    try {
      lastWords.accept(reason, detail);
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }
}
