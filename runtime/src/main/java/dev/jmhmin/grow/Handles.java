package dev.jmhmin.grow;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** Converts between a call site's own types and an array of boxed values. */
final class Handles {
  /** Takes all values of a call in one array. */
  interface Call {
    Object call(Object[] values) throws Throwable;
  }

  private Handles() {}

  static MethodHandle takingAnArray(MethodHandle target, MethodType type) {
    return target
        .asFixedArity()
        .asType(type.generic())
        .asSpreader(Object[].class, type.parameterCount());
  }

  /** Returns a handle of this type. A null result becomes zero or false where a type needs that. */
  static MethodHandle calling(Call call, MethodType type) throws ReflectiveOperationException {
    MethodHandle bound =
        MethodHandles.lookup()
            .findVirtual(Call.class, "call", MethodType.genericMethodType(0, true))
            .bindTo(call);
    return MethodHandles.explicitCastArguments(
        bound.asCollector(Object[].class, type.parameterCount()), type);
  }
}
