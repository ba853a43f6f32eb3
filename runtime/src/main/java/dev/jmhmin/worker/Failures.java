package dev.jmhmin.worker;

/** Describes what the user's code threw, in one short line. */
public final class Failures {
  private static final int LONGEST = 300;

  private Failures() {}

  public static String describe(Throwable failure) {
    String text;
    try {
      // JUnit says only that an engine failed, as when its jars are of different versions.
      boolean isVague =
          failure.getMessage() == null || failure.getMessage().startsWith("TestEngine with ID");
      boolean onlyWraps = isVague && failure.getCause() != null;
      text = failure + (onlyWraps ? ": " + failure.getCause() : "");
    } catch (RuntimeException e) {
      text = failure.getClass().getName();
    }
    text = text.replaceAll("\\s+", " ");
    return text.length() > LONGEST ? text.substring(0, LONGEST) + "..." : text;
  }
}
