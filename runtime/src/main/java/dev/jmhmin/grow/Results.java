package dev.jmhmin.grow;

import dev.jmhmin.inputs.TextHolders;

/** Sums up what a test's calls have returned and thrown, so that two sides can be compared. */
public final class Results {
  private int course;
  private int values;

  /** Returns a hash of the methods that were called, and of the classes of their exceptions. */
  public int course() {
    return course;
  }

  /** Returns a hash of the texts, numbers and booleans that the calls have returned. */
  public int values() {
    return values;
  }

  void add(String callee, Object result) {
    course = 31 * course + callee.hashCode();
    // Any other object could run production code, or have a hash that depends on its address.
    if (TextHolders.isText(result) && !TextHolders.isStream(result)) {
      values = 31 * values + TextHolders.read(result).hashCode();
    } else if (result instanceof Boolean
        || result instanceof Character
        || result instanceof Number && result.getClass().getName().startsWith("java.lang.")) {
      values = 31 * values + result.hashCode();
    } else {
      values = 31 * values + (result == null ? 0 : 1);
    }
  }

  void addException(Throwable thrown) {
    course = 31 * course + thrown.getClass().getName().hashCode();
  }
}
