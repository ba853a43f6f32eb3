package dev.jmhmin.cost;

import java.util.ArrayList;
import java.util.List;

/** Numbers the instrumented methods. The lowest bit of a number says if the method is watched. */
public final class MethodNames {
  private static final List<String> NAMES = new ArrayList<>();

  private MethodNames() {}

  public static synchronized int add(String name, boolean isWatched) {
    NAMES.add(name);
    return 2 * (NAMES.size() - 1) + (isWatched ? 1 : 0);
  }

  static synchronized String name(int number) {
    return NAMES.get(number / 2);
  }

  static boolean isWatched(int number) {
    return (number & 1) == 1;
  }
}
