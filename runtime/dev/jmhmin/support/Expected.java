package dev.jmhmin.support;

/** JUnit 4's {@code @Test(expected = ...)}. */
public final class Expected {
  private Expected() {}

  public static void check(Class<?> expected, Throwable thrown) {
    if (!expected.isInstance(thrown)) {
      throw new AssertionError("Expected " + expected.getName() + ", but got " + thrown, thrown);
    }
  }
}
