package dev.jmhmin.grow;

import dev.jmhmin.inputs.Containers;
import dev.jmhmin.inputs.TextHolders;
import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;

/** Writes the values that a test passes as Java source, for a class in the test's package. */
final class SourceValues {
  /** Keeps a literal well under the 65,535 bytes that a class file allows. */
  private static final int LONGEST_TEXT = 20_000;

  private static final int MOST_ELEMENTS = 500;
  private static final int DEEPEST_NESTING = 8;

  /** The benchmark imports classes with these names, which hide those of the test's package. */
  private static final String IMPORTED =
      "(Benchmark|BenchmarkMode|Blackhole|Copies|Level|Mode|OutputTimeUnit|Param|Scope|Setup|State|TimeUnit|Way)\\b.*";

  private final Class<?> test;
  private final Map<Object, Expression> variables = new IdentityHashMap<>();

  /** Says that a value has no source. Its message names the value's class. */
  static final class Unwritable extends Exception {
    private static final long serialVersionUID = 1;

    Unwritable(Class<?> type) {
      super(type.getName());
    }
  }

  SourceValues(Class<?> test) {
    this.test = test;
  }

  /** Makes a variable stand for a value from now on, unless an earlier one does. */
  void name(Object value, Expression variable) {
    variables.putIfAbsent(value, variable);
  }

  boolean isNamed(Object value) {
    return variables.containsKey(value);
  }

  /** Returns the nearest type that source in the test's package can name. */
  Class<?> visible(Class<?> type) {
    return isVisible(type) ? type : type.isArray() ? Object[].class : superclassOf(type);
  }

  String typeName(Class<?> type) {
    String name = type.getCanonicalName();
    Class<?> element = type;
    while (element.isArray()) {
      element = element.getComponentType();
    }
    String home = packageOf(element);
    boolean needsNoPackage = home.equals("java.lang.") || home.equals(packageOf(test));
    String shortName = name.substring(home.length());
    return needsNoPackage && !shortName.matches(IMPORTED) ? shortName : name;
  }

  Expression write(Object value) throws Unwritable {
    return write(value, 0);
  }

  /** Writes a text, a reader or a stream. {@code text} is what it holds. */
  Expression writeText(Object holder, String text) throws Unwritable {
    if (text.length() > LONGEST_TEXT) {
      throw new Unwritable(holder.getClass());
    }
    String literal = quote(text, '"');
    String bytes = literal + ".getBytes(java.nio.charset.StandardCharsets.ISO_8859_1)";
    if (holder instanceof char[] || holder instanceof byte[]) {
      String code = holder instanceof char[] ? literal + ".toCharArray()" : bytes;
      return new Expression(code, holder.getClass());
    } else if (holder instanceof InputStream) {
      Expression plain = construct(ByteArrayInputStream.class, bytes);
      boolean isBuffered = holder instanceof BufferedInputStream;
      return isBuffered ? construct(BufferedInputStream.class, plain.code) : plain;
    } else if (holder instanceof Reader) {
      Expression plain = construct(StringReader.class, literal);
      return holder instanceof BufferedReader ? construct(BufferedReader.class, plain.code) : plain;
    }
    boolean isString = holder instanceof String;
    return isString ? new Expression(literal, String.class) : construct(holder.getClass(), literal);
  }

  private Expression write(Object value, int depth) throws Unwritable {
    if (value == null) {
      return new Expression("null", null);
    } else if (variables.containsKey(value)) {
      return variables.get(value);
    } else if (TextHolders.isText(value) && !TextHolders.isStream(value)) {
      return writeText(value, TextHolders.read(value));
    }
    Class<?> primitive = MethodType.methodType(value.getClass()).unwrap().returnType();
    if (primitive.isPrimitive()) {
      return new Expression(literal(value, primitive), primitive);
    }
    int size = Containers.size(value);
    if (size >= 0 && size <= MOST_ELEMENTS && depth < DEEPEST_NESTING) {
      return writeContainer(value, depth + 1);
    }
    return writeObject(value);
  }

  private Expression writeObject(Object value) throws Unwritable {
    Class<?> type =
        value instanceof Enum ? ((Enum<?>) value).getDeclaringClass() : value.getClass();
    if (value instanceof Enum && isVisible(type)) {
      return new Expression(typeName(type) + "." + ((Enum<?>) value).name(), type);
    } else if (value instanceof Class && isVisible((Class<?>) value)) {
      return new Expression(typeName((Class<?>) value) + ".class", Class.class);
    } else if (value instanceof Charset) {
      return lookUp(Charset.class, "forName", ((Charset) value).name());
    } else if (value instanceof Locale) {
      return lookUp(Locale.class, "forLanguageTag", ((Locale) value).toLanguageTag());
    } else if (type == BigInteger.class || type == BigDecimal.class) {
      return construct(type, quote(value.toString(), '"'));
    } else if (type == StringWriter.class || type == ByteArrayOutputStream.class) {
      return construct(type, "");
    }
    for (Class<?> start : new Class<?>[] {type, test}) {
      for (Class<?> above = start; above != null; above = above.getSuperclass()) {
        Expression constant = constantIn(above, value);
        if (constant != null) {
          return constant;
        }
      }
    }
    throw new Unwritable(type);
  }

  /** Returns the final static field of this class that holds the value, or null. */
  private Expression constantIn(Class<?> owner, Object value) {
    for (Field field : owner.getDeclaredFields()) {
      int modifiers = field.getModifiers();
      if (!Modifier.isStatic(modifiers) || !Modifier.isFinal(modifiers) || !holds(field, value)) {
        continue;
      }
      Class<?> type = visible(field.getType());
      if (isVisible(owner) && isVisible(modifiers, owner)) {
        return new Expression(typeName(owner) + "." + field.getName(), type);
      }
      String names = quote(owner.getName(), '"') + ", " + quote(field.getName(), '"');
      return new Expression("((" + typeName(type) + ") constant(" + names + "))", type);
    }
    return null;
  }

  private static boolean holds(Field field, Object value) {
    try {
      field.setAccessible(field.getDeclaringClass().getClassLoader() != null);
      return field.get(null) == value;
    } catch (IllegalAccessException | RuntimeException e) {
      return false;
    }
  }

  private Expression writeContainer(Object container, int depth) throws Unwritable {
    List<Integer> uses = new ArrayList<>();
    String elements = writeAll(Containers.elements(container), depth, uses);
    Class<?> type = container.getClass();
    if (type.isArray()) {
      if (!isVisible(type)) {
        throw new Unwritable(type);
      }
      return new Expression("new " + typeName(type) + " {" + elements + "}", type, uses);
    }
    if (container instanceof Map) {
      String keys = writeAll(Containers.elements(((Map<?, ?>) container).keySet()), depth, uses);
      String code = "map(list(" + keys + "), list(" + elements + "))";
      return new Expression(code, LinkedHashMap.class, uses);
    }
    if (container instanceof Set || type == LinkedList.class) {
      Class<?> kind =
          type == LinkedList.class || type == TreeSet.class ? type : LinkedHashSet.class;
      return new Expression("new " + typeName(kind) + "(list(" + elements + "))", kind, uses);
    }
    return new Expression("list(" + elements + ")", ArrayList.class, uses);
  }

  private String writeAll(List<Object> values, int depth, List<Integer> uses) throws Unwritable {
    List<String> codes = new ArrayList<>();
    for (Object value : values) {
      Expression written = write(value, depth);
      // A lone null or array would be taken for the whole list of arguments.
      if (values.size() == 1 && value instanceof Object[]) {
        throw new Unwritable(value.getClass());
      }
      codes.add(values.size() == 1 && value == null ? "(String) null" : written.code);
      uses.addAll(written.uses);
    }
    return String.join(", ", codes);
  }

  private Expression construct(Class<?> type, String arguments) {
    return new Expression("new " + typeName(type) + "(" + arguments + ")", type);
  }

  private Expression lookUp(Class<?> type, String method, String name) {
    return new Expression(typeName(type) + "." + method + "(" + quote(name, '"') + ")", type);
  }

  private static String literal(Object value, Class<?> type) {
    if (type == char.class) {
      return quote(value.toString(), '\'');
    } else if (type == byte.class || type == short.class) {
      return "(" + type + ") " + value;
    } else if (type == double.class || type == float.class) {
      double number = ((Number) value).doubleValue();
      String suffix = type == float.class ? "f" : "";
      String sign = Double.isNaN(number) ? "0.0" : String.valueOf(Math.signum(number));
      return Double.isFinite(number) ? value + suffix : "(" + sign + suffix + " / 0)";
    }
    return value + (type == long.class ? "L" : "");
  }

  /** Writes any text as an ASCII literal. javac would turn a Unicode escape of a break into one. */
  static String quote(String text, char mark) {
    StringBuilder literal = new StringBuilder().append(mark);
    for (char c : text.toCharArray()) {
      int named = "\n\r\t\\".indexOf(c);
      if (named >= 0 || c == mark) {
        literal.append('\\').append(named >= 0 ? "nrt\\".charAt(named) : mark);
      } else if (c < ' ' || c > '~') {
        literal.append(String.format(Locale.ROOT, "\\u%04x", (int) c));
      } else {
        literal.append(c);
      }
    }
    return literal.append(mark).toString();
  }

  private Class<?> superclassOf(Class<?> type) {
    return type.getSuperclass() == null ? Object.class : visible(type.getSuperclass());
  }

  private boolean isVisible(Class<?> type) {
    if (type.isArray() || type.isPrimitive()) {
      return type.isPrimitive() || isVisible(type.getComponentType());
    }
    Class<?> outer = type.getEnclosingClass();
    return type.getCanonicalName() != null
        && isVisible(type.getModifiers(), type)
        && (outer == null || isVisible(outer));
  }

  private boolean isVisible(int modifiers, Class<?> home) {
    return Modifier.isPublic(modifiers)
        || !Modifier.isPrivate(modifiers) && packageOf(home).equals(packageOf(test));
  }

  private static String packageOf(Class<?> type) {
    return type.getName().substring(0, type.getName().lastIndexOf('.') + 1);
  }
}
