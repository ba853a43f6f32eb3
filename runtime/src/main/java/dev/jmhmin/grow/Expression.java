package dev.jmhmin.grow;

import java.util.Collections;
import java.util.List;

/** Holds Java source for a value, with its static type. */
final class Expression {
  final String code;

  /** Is null for {@code null}. */
  final Class<?> type;

  /** Has the numbers of the earlier calls whose results it names. */
  final List<Integer> uses;

  Expression(String code, Class<?> type) {
    this(code, type, Collections.emptyList());
  }

  Expression(String code, Class<?> type, List<Integer> uses) {
    this.code = code;
    this.type = type;
    this.uses = uses;
  }
}
