package dev.jmhmin.trace;

import dev.jmhmin.worker.TracingJvm;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.core.LauncherFactory;

/** Starts the worker JVM that traces test classes. */
public final class Tracer {
  private Tracer() {}

  public static void main(String[] args) {
    TracingJvm.serve(
        () -> {
          Launcher launcher = LauncherFactory.create();
          UnfitTestStopper stopper = new UnfitTestStopper();
          return (jvm, request) -> new TestClassTracer(jvm, launcher, stopper, request).trace();
        });
  }
}
