package dev.jmhmin.cost;

import java.lang.instrument.Instrumentation;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/**
 * Gives the sizes of objects as a 64-bit JVM with compressed references lays them out. They are
 * worked out from the classes' fields, so that they do not depend on the size of the heap.
 */
public final class ObjectSizes {
  public static final int OBJECT_HEADER = 12;
  private static final int ARRAY_HEADER = 16;
  private static final int NO_SUPERCLASS = 0;

  /** Tells the size of a clone, whose class is not known where the probe is placed. */
  public static Instrumentation instrumentation;

  private static final Map<String, Integer> NUMBERS = new HashMap<>();

  /** Holds two values for each class: the bytes of its own fields, and its superclass's number. */
  private static volatile int[] layouts = new int[1 << 12];

  private ObjectSizes() {}

  /** Returns the number of the class with this internal name, which need not be loaded yet. */
  public static synchronized int number(String name) {
    Integer number = NUMBERS.get(name);
    if (number == null) {
      number = NUMBERS.size() + 1;
      NUMBERS.put(name, number);
      if (2 * number >= layouts.length) {
        layouts = Arrays.copyOf(layouts, 2 * layouts.length);
      }
    }
    return number;
  }

  /** Notes a class's layout, as the class is loaded. */
  public static synchronized void define(String name, String superclass, int fieldBytes) {
    int own = number(name);
    int inherited = number(superclass);
    layouts[2 * own] = fieldBytes;
    // Two class loaders could otherwise make a circle of classes with the same names.
    for (int above = inherited; above != NO_SUPERCLASS; above = layouts[2 * above + 1]) {
      if (above == own) {
        return;
      }
    }
    layouts[2 * own + 1] = inherited;
  }

  public static long aligned(long bytes) {
    return bytes + 7 & ~7L;
  }

  static long ofType(int type) {
    int[] all = layouts;
    long bytes = OBJECT_HEADER;
    for (int at = type; at != NO_SUPERCLASS; at = all[2 * at + 1]) {
      bytes += all[2 * at];
    }
    return aligned(bytes);
  }

  static long of(Object object, CallNode running) {
    long elements = bytesOfElements(object);
    if (elements >= 0) {
      return aligned(ARRAY_HEADER + elements);
    }
    running.enterUncounted();
    long bytes = object == null ? 0 : instrumentation.getObjectSize(object);
    running.resume();
    return bytes;
  }

  /** Returns -1 for anything but an array. */
  private static long bytesOfElements(Object array) {
    if (array instanceof byte[]) {
      return ((byte[]) array).length;
    } else if (array instanceof Object[]) {
      return 4L * ((Object[]) array).length;
    } else if (array instanceof char[]) {
      return 2L * ((char[]) array).length;
    } else if (array instanceof int[]) {
      return 4L * ((int[]) array).length;
    } else if (array instanceof long[]) {
      return 8L * ((long[]) array).length;
    } else if (array instanceof double[]) {
      return 8L * ((double[]) array).length;
    } else if (array instanceof float[]) {
      return 4L * ((float[]) array).length;
    } else if (array instanceof short[]) {
      return 2L * ((short[]) array).length;
    }
    return array instanceof boolean[] ? ((boolean[]) array).length : -1;
  }
}
