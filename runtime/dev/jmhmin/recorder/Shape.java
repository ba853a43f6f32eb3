package dev.jmhmin.recorder;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Proxy;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.file.Path;
import java.time.ZoneId;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalAmount;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.regex.Pattern;

/**
 * How the instances of a class can be read without running the user's code or seeing identities.
 */
final class Shape {
  static final ClassValue<Shape> OF =
      new ClassValue<Shape>() {
        @Override
        protected Shape computeValue(Class<?> type) {
          return new Shape(type);
        }
      };

  /** Those that hold their items themselves. A view or a wrapper would call what it wraps. */
  private static final Pattern PLAIN_COLLECTION =
      Pattern.compile(
          "java\\.util\\.(Array(List|Deque)|Arrays\\$ArrayList|LinkedList|(Linked)?Hash(Set|Map)"
              + "|Tree(Set|Map)|EnumMap|(Regular|Jumbo)EnumSet|concurrent\\.ConcurrentHashMap"
              + "|ImmutableCollections\\$(List|Set|Map)\\w+"
              + "|Collections\\$(Singleton|Empty)(List|Set|Map))");

  /** The JDK's other classes hold handles, serial numbers or the state of other threads. */
  private static final Pattern STEADY_IN_THE_JDK =
      Pattern.compile(
          "(?!.*\\.(Thread|FileDescriptor))java\\.(io|lang(\\.reflect)?|net|nio(\\.charset)?|text"
              + "|util(\\.regex|\\.concurrent\\.atomic)?)\\.[^.]+");

  private static final Pattern CACHED_HASH = Pattern.compile("(?i)hash|.*hashcode.*");

  /** Of its name. */
  final long type;

  /** Gives the whole value of an instance, or is null. */
  final ToLongFunction<Object> value;

  final boolean isPlainCollection;
  final List<Field> fields = new ArrayList<>();

  private Shape(Class<?> type) {
    this.type = Values.text(steadyName(type));
    value = value(type);
    isPlainCollection =
        (Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type))
            && PLAIN_COLLECTION.matcher(type.getName()).matches();
    for (Class<?> holder = type; value == null && holder != null; holder = holder.getSuperclass()) {
      try {
        addFields(holder);
      } catch (RuntimeException | LinkageError e) {
        // Its module is closed, or the type of a field is missing. The other fields still count.
      }
    }
  }

  private void addFields(Class<?> holder) {
    boolean inJdk = holder.getClassLoader() == null;
    if (inJdk && !STEADY_IN_THE_JDK.matcher(holder.getName()).matches()) {
      return;
    }
    Field[] declared = holder.getDeclaredFields();
    Arrays.sort(declared, Comparator.comparing(Field::getName));
    for (Field field : declared) {
      int modifiers = field.getModifiers();
      boolean varies =
          field.getType() == int.class && CACHED_HASH.matcher(field.getName()).matches()
              || inJdk && (Modifier.isTransient(modifiers) || field.getName().equals("address"));
      if (!Modifier.isStatic(modifiers) && !varies) {
        field.setAccessible(true);
        fields.add(field);
      }
    }
  }

  private static ToLongFunction<Object> value(Class<?> type) {
    if (Enum.class.isAssignableFrom(type)) {
      return value -> Values.text(((Enum<?>) value).name());
    } else if (type.getClassLoader() != null) {
      return null;
    } else if (type == Class.class) {
      return value -> Values.text(steadyName((Class<?>) value));
    } else if (isAny(type, Byte.class, Short.class, Integer.class, Long.class)) {
      return value -> ((Number) value).longValue();
    } else if (isAny(type, Float.class, Double.class)) {
      return value -> Double.doubleToLongBits(((Number) value).doubleValue());
    } else if (isAny(type, Boolean.class, Character.class, BigInteger.class, BigDecimal.class)) {
      return Object::hashCode;
    } else if (type == Date.class) {
      return value -> ((Date) value).getTime();
    }
    boolean isTime = isAny(type, TemporalAccessor.class, TemporalAmount.class, ZoneId.class);
    if (isAny(type, String.class, Locale.class, Path.class)
        || isTime && type.getName().lastIndexOf('.') == "java.time".length()) {
      return value -> Values.text(value.toString());
    }
    return null;
  }

  private static boolean isAny(Class<?> type, Class<?>... kinds) {
    return Arrays.stream(kinds).anyMatch(kind -> kind.isAssignableFrom(type));
  }

  /** A class that is made at run time has an address or a random number in its name. */
  private static String steadyName(Class<?> type) {
    String name = type.getName();
    if (name.contains("$$Lambda") || Proxy.isProxyClass(type)) {
      return Arrays.toString(type.getInterfaces());
    }
    return name.split("/|\\$\\$|\\$MockitoMock|\\$ByteBuddy", 2)[0];
  }
}
