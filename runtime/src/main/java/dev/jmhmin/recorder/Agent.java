package dev.jmhmin.recorder;

import java.io.File;
import java.lang.instrument.Instrumentation;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

/** Starts the instrumenter in a class loader of its own, so that its ASM never meets the user's. */
public final class Agent {
  private Agent() {}

  /** Loads the recorder and installs the instrumenter. The JVM calls this before {@code main}. */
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
          ThreadTracker.class,
          FeatureCounter.class,
          TestSession.class,
          BenchmarkOperations.class,
          CoverageRecorder.class,
          CallRecorder.class,
          BlockingCalls.class,
          EarlyStop.class
        }) {
      Class.forName(type.getName());
    }
    if (CallRecorder.HASHES_ARGUMENTS && !System.getProperty("java.version").startsWith("1.")) {
      openJdkToRecorder(instrumentation);
    }
    new URLClassLoader(urls, null)
        .loadClass("dev.jmhmin.instrument.Instrumenter")
        .getMethod("install", Instrumentation.class)
        .invoke(null, instrumentation);
  }

  /**
   * Opens {@code java.base} to the recorder alone, so that the tests see no change. It uses
   * reflection, since Java 8 lacks these methods.
   */
  private static void openJdkToRecorder(Instrumentation instrumentation) throws Exception {
    Method moduleOf = Class.class.getMethod("getModule");
    Class<?> module = moduleOf.getReturnType();
    Object base = moduleOf.invoke(Object.class);
    Map<Object, Set<Object>> opens = new HashMap<>();
    for (Object name : (Set<?>) module.getMethod("getPackages").invoke(base)) {
      opens.put(name, Collections.singleton(moduleOf.invoke(Agent.class)));
    }
    Set<?> none = Collections.emptySet();
    Map<?, ?> nothing = Collections.emptyMap();
    Instrumentation.class
        .getMethod("redefineModule", module, Set.class, Map.class, Map.class, Set.class, Map.class)
        .invoke(instrumentation, base, none, nothing, opens, none, nothing);
  }
}
