package dev.jmhmin.recorder;

import java.io.File;
import java.lang.instrument.Instrumentation;
import java.net.URL;
import java.net.URLClassLoader;

/** Starts the instrumenter in a class loader of its own, so that its ASM never meets the user's. */
public final class Agent {
  private Agent() {}

  public static void premain(String options, Instrumentation instrumentation) throws Exception {
    String[] jars = System.getProperty("jmhmin.instrumenter").split(File.pathSeparator);
    URL[] urls = new URL[jars.length];
    for (int i = 0; i < jars.length; i++) {
      urls[i] = new File(jars[i]).toURI().toURL();
    }
    // Probes inside the JDK must not be the first to load these.
    for (Class<?> type :
        new Class<?>[] {
          Recorder.class,
          Threads.class,
          Features.class,
          Session.class,
          Operations.class,
          Coverage.class,
          Pauses.class
        }) {
      Class.forName(type.getName());
    }
    new URLClassLoader(urls, null)
        .loadClass("dev.jmhmin.instrument.Instrumenter")
        .getMethod("install", Instrumentation.class)
        .invoke(null, instrumentation);
  }
}
