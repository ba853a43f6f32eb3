package dev.jmhmin.inputs;

/** Lists the ways to grow a value. The same value and size always give the same result. */
public enum Way {
  /** Repeats a text. */
  WHOLE,
  /** Repeats a text with a separator between the copies, and gives each copy words of its own. */
  DISTINCT_WHOLE,
  /** Repeats what is inside a text's outermost brackets, tags or lines. */
  INSIDE,
  /** Repeats the inside of a text, and gives each copy words of its own. */
  DISTINCT_INSIDE,
  /** Repeats the character in the middle of a text. */
  MIDDLE_CHARACTER,
  /** Repeats each letter, digit and space of a text. */
  EACH_CHARACTER,
  /** Wraps a text, a list or a map in further levels like its outermost one. */
  NESTED,
  /** Adds copies of an array's, a collection's or a map's elements, each distinct if it can be. */
  ELEMENTS,
  /** Adds elements likewise, and then shuffles them. */
  SHUFFLED_ELEMENTS,
  /** Repeats each text that is an element. */
  EACH_ELEMENT,
  /** Multiplies a number. */
  NUMBER,
  /** Repeats a text, adds elements or multiplies a number, whichever the value allows. */
  ANY;

  /** No grown value has more characters or elements than this, and no number is larger. */
  static final int LARGEST = 1 << 22;

  /** Says that a value would have more than about four million characters or elements. */
  public static final class TooLarge extends RuntimeException {
    private static final long serialVersionUID = 1;
  }

  /** Tells whether this way can grow a value. It reads nothing from a stream. */
  public boolean suits(Object value) {
    if (TextHolders.isText(value)) {
      return TextHolders.isStream(value)
          ? compareTo(NESTED) <= 0 || this == ANY
          : Texts.grow(this, TextHolders.read(value), 2) != null;
    }
    if (value instanceof Integer || value instanceof Long) {
      long number = ((Number) value).longValue();
      return (this == NUMBER || this == ANY) && number > 0 && number < LARGEST;
    }
    return Containers.suits(this, value);
  }

  /**
   * Returns a new value that is about {@code size} times as large, or the value itself if this way
   * does not suit it. A stream or a reader is read to its end.
   */
  public Object grow(Object value, int size) {
    if (!suits(value)) {
      return value;
    }
    if (TextHolders.isText(value)) {
      String text = TextHolders.read(value);
      String grown = Texts.grow(this, text, size);
      return TextHolders.like(value, grown == null ? text : grown);
    }
    if (value instanceof Number) {
      int grown = checked(((Number) value).longValue(), size);
      return value instanceof Long ? (Object) (long) grown : (Object) grown;
    }
    return Containers.grow(this, value, size);
  }

  /** Returns a value's length, size or number, or -1 if it has none that is known. */
  public static long sizeOf(Object value) {
    if (value instanceof Integer || value instanceof Long) {
      return ((Number) value).longValue();
    }
    if (TextHolders.isText(value)) {
      return TextHolders.isStream(value) ? -1 : TextHolders.read(value).length();
    }
    return Containers.size(value);
  }

  static int checked(long length, int size) {
    if (length * size > LARGEST) {
      throw new TooLarge();
    }
    return (int) (length * size);
  }
}
