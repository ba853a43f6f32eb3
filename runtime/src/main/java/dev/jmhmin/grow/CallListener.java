package dev.jmhmin.grow;

/** Follows a test's calls into production code. The values start with the receiver, if any. */
abstract class CallListener {
  /** Gets the values before any is grown. It may replace a stream that it has read. */
  abstract void before(MadeCall call, Object[] values);

  /** Gets the result of a call that has not thrown. */
  void after(MadeCall call, Object result) {}
}
