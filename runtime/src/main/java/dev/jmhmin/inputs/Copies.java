package dev.jmhmin.inputs;

import java.math.BigDecimal;
import java.math.BigInteger;

/** Makes values that differ from a model, and from each other. */
public final class Copies {
  private Copies() {}

  /**
   * Returns the argument for one repetition of a call. In an array or a collection, only the texts
   * are made distinct.
   */
  public static Object distinct(Object argument, int copy) {
    return Containers.suits(Way.EACH_ELEMENT, argument)
        ? Containers.withTexts(argument, text -> distinct(text, copy, 1))
        : distinct(argument, copy, 1);
  }

  /**
   * Returns a text with a suffix, or a number that is {@code copy} steps higher. Any other value is
   * returned as it is, and so is any value as its copy 0.
   */
  static Object distinct(Object value, int copy, long step) {
    long offset = copy * step;
    if (value instanceof String) {
      return copy == 0 ? value : ((String) value).concat(suffix(copy));
    } else if (value instanceof Integer) {
      return (int) ((Integer) value + offset);
    } else if (value instanceof Long) {
      return (Long) value + offset;
    } else if (value instanceof Short) {
      return (short) ((Short) value + offset);
    } else if (value instanceof Double) {
      return (Double) value + offset;
    } else if (value instanceof Float) {
      return (Float) value + offset;
    } else if (value instanceof BigInteger) {
      return ((BigInteger) value).add(BigInteger.valueOf(offset));
    } else if (value instanceof BigDecimal) {
      return ((BigDecimal) value).add(BigDecimal.valueOf(offset));
    }
    return value;
  }

  /**
   * Returns three letters. A suffix that grew with the number would make linear cost look worse.
   */
  static String suffix(int copy) {
    return new String(new char[] {letter(copy / 26 / 26), letter(copy / 26), letter(copy)});
  }

  private static char letter(int number) {
    return (char) ('a' + number % 26);
  }
}
