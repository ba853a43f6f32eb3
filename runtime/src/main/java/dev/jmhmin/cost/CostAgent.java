package dev.jmhmin.cost;

import java.io.File;
import java.lang.instrument.Instrumentation;
import java.net.URL;
import java.net.URLClassLoader;

/** Starts an instrumenter in a class loader of its own, so that its ASM never meets the user's. */
public final class CostAgent {
  private CostAgent() {}

  /** Installs the instrumenter with this class name. The JVM calls this before {@code main}. */
  public static void premain(String instrumenter, Instrumentation instrumentation)
      throws Exception {
    String[] jars = System.getProperty("jmhmin.instrumenter").split(File.pathSeparator);
    URL[] urls = new URL[jars.length];
    for (int i = 0; i < jars.length; i++) {
      urls[i] = new File(jars[i]).toURI().toURL();
    }
    // Probes inside the JDK must not be the first to load these.
    for (Class<?> type :
        new Class<?>[] {CallNode.class, ThreadCalls.class, ObjectSizes.class, MethodNames.class}) {
      Class.forName(type.getName());
    }
    new URLClassLoader(urls, null)
        .loadClass(instrumenter)
        .getMethod("install", Instrumentation.class)
        .invoke(null, instrumentation);
  }
}
