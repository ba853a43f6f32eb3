package dev.jmhmin.cost;

/**
 * Lists the work that takes time without executing bytecode. In lower case, the names are fields of
 * {@code Work} in {@code src/domain/cost/work.rs}, which has their weights.
 */
public enum NativeWork {
  COPIED_ELEMENTS,
  STACK_TRACES,
  IO_CALLS,
  LOCKS,
  CONTENDED_LOCKS,
  WAITS,
  THREAD_STARTS,
  NATIVE_CALLS
}
