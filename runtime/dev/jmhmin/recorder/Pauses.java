package dev.jmhmin.recorder;

import java.util.concurrent.TimeUnit;

/** Stands in for references such as {@code Thread::sleep}, whose callers no probe can get into. */
public final class Pauses {
  private Pauses() {}

  public static void sleep(long millis) throws InterruptedException {
    sleep(millis, 0);
  }

  public static void sleep(long millis, int nanos) throws InterruptedException {
    Threads.sleeps();
    Thread.sleep(millis, nanos);
  }

  public static void sleepOn(Object unit, long time) throws InterruptedException {
    Threads.sleeps();
    ((TimeUnit) unit).sleep(time);
  }

  public static void waitOn(Object monitor) throws InterruptedException {
    waitOn(monitor, 0, 0);
  }

  public static void waitOn(Object monitor, long millis) throws InterruptedException {
    waitOn(monitor, millis, 0);
  }

  public static void waitOn(Object monitor, long millis, int nanos) throws InterruptedException {
    Features.use(Feature.WAITS.ordinal());
    monitor.wait(millis, nanos);
  }
}
