package dev.jmhmin.recorder;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.util.Collection;
import java.util.Map;
import java.util.Set;

/** Hashes arguments. It goes a fixed number of steps deep, so a cycle does no harm. */
final class Values {
  /** An argument shows its items, those show their fields, and fields show only plain values. */
  private static final int ITEMS = 2;

  private static final int PLAIN = 0;

  /** A larger array is read whole only while the allowance lasts. Then this many items are. */
  private static final int SAMPLE = 64;

  private static final int ALLOWANCE = 64_000_000;
  private static final int COST_OF_AN_OBJECT = 16;

  /** For a longer text the JDK's hash is taken, which is weaker but cached. */
  private static final int SHORT_TEXT = 256;

  private long allowance;

  /** Threads that share work out by chance get no allowance, or chance would show in the hashes. */
  Values(boolean ordered) {
    allowance = ordered ? ALLOWANCE : 0;
  }

  static long mix(long hash, long value) {
    long mixed = (Long.rotateLeft(hash, 29) + value + 1) * 0x9E3779B97F4A7C15L;
    return mixed ^ mixed >>> 32;
  }

  static long text(String text) {
    long hash = text.length();
    if (text.length() > SHORT_TEXT) {
      return mix(hash, text.hashCode());
    }
    for (int i = 0; i < text.length(); i++) {
      hash = mix(hash, text.charAt(i));
    }
    return hash;
  }

  long hash(Object argument) {
    return hash(argument, ITEMS);
  }

  private long hash(Object value, int reach) {
    if (value == null) {
      return 0;
    }
    Shape shape = Shape.OF.get(value.getClass());
    try {
      return mix(shape.type, content(value, shape, reach));
    } catch (IllegalAccessException | RuntimeException e) {
      // Another thread is changing it.
      return shape.type;
    }
  }

  private long content(Object value, Shape shape, int reach) throws IllegalAccessException {
    if (shape.value != null) {
      return shape.value.applyAsLong(value);
    } else if (value.getClass().isArray() && (reach > PLAIN || !(value instanceof Object[]))) {
      return array(value, reach - 1);
    } else if (reach == PLAIN) {
      return 0;
    } else if (shape.isPlainCollection) {
      return collection(value, reach - 1);
    }
    long hash = 0;
    for (Field field : shape.fields) {
      hash = mix(hash, hash(field.get(value), PLAIN));
    }
    return hash;
  }

  private long array(Object array, int reach) {
    int length = Array.getLength(array);
    boolean whole = affords(length, array instanceof Object[] ? COST_OF_AN_OBJECT : 1);
    long hash = length;
    for (int i = 0; i < (whole ? length : SAMPLE); i++) {
      hash = mix(hash, item(array, whole ? i : (int) (i * (length - 1L) / (SAMPLE - 1)), reach));
    }
    return hash;
  }

  /** {@link Array#get} is native, and many times slower. */
  private long item(Object array, int i, int reach) {
    if (array instanceof byte[]) {
      return ((byte[]) array)[i];
    } else if (array instanceof char[]) {
      return ((char[]) array)[i];
    } else if (array instanceof int[]) {
      return ((int[]) array)[i];
    } else if (array instanceof long[]) {
      return ((long[]) array)[i];
    } else if (array instanceof short[]) {
      return ((short[]) array)[i];
    } else if (array instanceof boolean[]) {
      return ((boolean[]) array)[i] ? 1 : 0;
    } else if (array instanceof float[]) {
      return Float.floatToIntBits(((float[]) array)[i]);
    } else if (array instanceof double[]) {
      return Double.doubleToLongBits(((double[]) array)[i]);
    }
    return hash(((Object[]) array)[i], reach);
  }

  /** The order of a set or a map can rest on identities, so it is left out. */
  private long collection(Object value, int reach) {
    boolean isMap = value instanceof Map;
    Collection<?> items = isMap ? ((Map<?, ?>) value).entrySet() : (Collection<?>) value;
    boolean ordered = !(items instanceof Set);
    int due = affords(items.size(), COST_OF_AN_OBJECT) ? items.size() : ordered ? SAMPLE : 0;
    // Which item would use up the allowance depends on that order too.
    Values reader = ordered ? this : new Values(false);
    long hash = items.size();
    for (Object item : items) {
      if (due-- == 0) {
        break;
      }
      long own = isMap ? reader.entry((Map.Entry<?, ?>) item, reach) : reader.hash(item, reach);
      hash = ordered ? mix(hash, own) : hash + own;
    }
    return hash;
  }

  private long entry(Map.Entry<?, ?> entry, int reach) {
    return mix(hash(entry.getKey(), reach), hash(entry.getValue(), reach));
  }

  private boolean affords(long items, int cost) {
    if (items <= SAMPLE) {
      return true;
    }
    boolean affordable = items * cost <= allowance;
    allowance -= affordable ? items * cost : 0;
    return affordable;
  }
}
