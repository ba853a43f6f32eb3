package dev.jmhmin.exercise;

import java.lang.reflect.Method;
import java.util.HashMap;
import java.util.Map;

/** Holds an instance of one generated benchmark class, and calls its methods without JMH. */
final class GeneratedBenchmark {
  /** Names the class to blame if something goes wrong now. */
  static volatile String running = "";

  private final Object instance;
  private final Map<String, Method> methods = new HashMap<>();
  private final Method timed;

  GeneratedBenchmark(String name, String method) throws ReflectiveOperationException {
    this(name, method, GeneratedBenchmark.class.getClassLoader());
  }

  GeneratedBenchmark(String name, String method, ClassLoader loader)
      throws ReflectiveOperationException {
    running = name;
    instance = Class.forName(name, true, loader).getConstructor().newInstance();
    for (Method declared : instance.getClass().getDeclaredMethods()) {
      methods.put(declared.getName(), declared);
    }
    timed = methods.get(method);
  }

  /** Calls the fixture with this name, if the class has it. */
  void fixture(String name) throws ReflectiveOperationException {
    if (methods.containsKey(name)) {
      call(methods.get(name));
    }
  }

  /** Calls the benchmark's method, and returns the nanoseconds that it took. */
  long call() throws ReflectiveOperationException {
    return call(timed);
  }

  /** Calls the benchmark's method between the fixtures of one call. */
  void callWithFixtures() throws ReflectiveOperationException {
    fixture("beforeCall");
    try {
      call();
    } finally {
      fixture("afterCall");
    }
  }

  private long call(Method method) throws ReflectiveOperationException {
    running = instance.getClass().getName();
    long start = System.nanoTime();
    method.invoke(instance);
    return System.nanoTime() - start;
  }
}
