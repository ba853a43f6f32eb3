package dev.jmhmin.grow;

import dev.jmhmin.inputs.Way;

/** Holds what is known of one call that a test has made into production code. */
final class MadeCall {
  final ProductionCall site;

  /** Names the method without its package and parameters, such as {@code Parser.parse}. */
  final String callee;

  /** Has the size of each value as the test gave it. */
  final long[] sizes;

  /** Tells for each value whether it was grown. */
  final boolean[] isGrown;

  boolean isRepeated;
  boolean threw;
  boolean reachesChange;

  /** Is what the call has spent of the run's limit. */
  long work;

  MadeCall(ProductionCall site, String callee, Object[] values) {
    this.site = site;
    this.callee = callee;
    sizes = new long[values.length];
    isGrown = new boolean[values.length];
    for (int index = site.firstArgument; index < values.length; index++) {
      sizes[index] = Way.sizeOf(values[index]);
    }
  }
}
