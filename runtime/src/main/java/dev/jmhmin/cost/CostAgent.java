package dev.jmhmin.cost;

import java.io.File;
import java.lang.instrument.Instrumentation;
import java.net.URL;
import java.net.URLClassLoader;

/**
 * Starts instrumenters in a class loader of their own, so that their ASM never meets the user's.
 */
public final class CostAgent {
  private CostAgent() {}

  /**
   * Installs the instrumenters that have these names, between commas. The JVM calls this before
   * {@code main}.
   */
  public static void premain(String instrumenters, Instrumentation instrumentation)
      throws Exception {
    String[] jars = System.getProperty("jmhmin.instrumenter").split(File.pathSeparator);
    URL[] urls = new URL[jars.length];
    for (int i = 0; i < jars.length; i++) {
      urls[i] = new File(jars[i]).toURI().toURL();
    }
    // Probes inside the JDK must not be the first to load these.
    for (Class<?> type :
        new Class<?>[] {
          CallNode.class, ThreadCalls.class, ObjectSizes.class, MethodNames.class, WorkLimit.class
        }) {
      Class.forName(type.getName());
    }
    ClassLoader loader = new URLClassLoader(urls, null);
    for (String name : instrumenters.split(",")) {
      loader
          .loadClass("dev.jmhmin.instrument." + name)
          .getMethod("install", Instrumentation.class)
          .invoke(null, instrumentation);
    }
  }
}
