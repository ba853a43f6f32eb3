package dev.jmhmin.inputs;

import java.lang.reflect.Array;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.UnaryOperator;

/** Grows arrays, and the JDK's collections and maps. */
public final class Containers {
  private static final long SEED = 0;

  private Containers() {}

  /** Returns -1 for any other value. */
  public static int size(Object value) {
    if (value == null || !value.getClass().isArray() && value.getClass().getClassLoader() != null) {
      return -1;
    } else if (value instanceof Collection) {
      return ((Collection<?>) value).size();
    } else if (value instanceof Map) {
      return ((Map<?, ?>) value).size();
    }
    return value.getClass().isArray() ? Array.getLength(value) : -1;
  }

  /** Returns the elements of an array or a collection, or the values of a map. */
  public static List<Object> elements(Object container) {
    if (container instanceof Map) {
      return new ArrayList<>(((Map<?, ?>) container).values());
    } else if (container instanceof Collection) {
      return new ArrayList<>((Collection<?>) container);
    }
    List<Object> elements = new ArrayList<>();
    for (int index = 0; index < Array.getLength(container); index++) {
      elements.add(Array.get(container, index));
    }
    return elements;
  }

  static boolean suits(Way way, Object value) {
    if (size(value) <= 0) {
      return false;
    }
    switch (way) {
      case ANY:
      case ELEMENTS:
        return true;
      case SHUFFLED_ELEMENTS:
        return value instanceof List || value.getClass().isArray();
      case EACH_ELEMENT:
        return elements(value).stream().anyMatch(element -> element instanceof String);
      case NESTED:
        return (value instanceof List || value instanceof Map) && firstNested(elements(value)) >= 0;
      default:
        return false;
    }
  }

  static Object grow(Way way, Object container, int size) {
    Way.checked(size(container), size);
    if (way == Way.EACH_ELEMENT) {
      return withTexts(container, text -> Way.WHOLE.grow(text, size));
    }
    List<Object> keys = keys(container);
    List<Object> elements = elements(container);
    if (way == Way.NESTED) {
      int place = firstNested(elements);
      Object grown = like(container, keys, elements);
      for (int level = 1; level < size; level++) {
        elements.set(place, grown);
        grown = like(container, keys, elements);
      }
      return grown;
    }
    elements = withCopies(elements, size);
    if (way == Way.SHUFFLED_ELEMENTS) {
      Collections.shuffle(elements, new Random(SEED));
    }
    return like(container, keys == null ? null : withCopies(keys, size), elements);
  }

  /** Returns a new container, in which each element that is a text is replaced. */
  static Object withTexts(Object container, UnaryOperator<Object> replacement) {
    List<Object> elements = elements(container);
    elements.replaceAll(one -> one instanceof String ? replacement.apply(one) : one);
    return like(container, keys(container), elements);
  }

  private static List<Object> keys(Object container) {
    return container instanceof Map ? elements(((Map<?, ?>) container).keySet()) : null;
  }

  private static int firstNested(List<Object> elements) {
    for (int index = 0; index < elements.size(); index++) {
      if (elements.get(index) instanceof List || elements.get(index) instanceof Map) {
        return index;
      }
    }
    return -1;
  }

  /** Each copy of the numbers lies above the one before, so that sorted numbers stay sorted. */
  private static List<Object> withCopies(List<Object> elements, int size) {
    long lowest = Long.MAX_VALUE;
    long highest = Long.MIN_VALUE;
    for (Object element : elements) {
      if (element instanceof Number && element.getClass().getClassLoader() == null) {
        lowest = Math.min(lowest, ((Number) element).longValue());
        highest = Math.max(highest, ((Number) element).longValue());
      }
    }
    List<Object> all = new ArrayList<>();
    for (int copy = 0; copy < size; copy++) {
      for (Object element : elements) {
        all.add(Copies.distinct(element, copy, Math.max(1, highest - lowest + 1)));
      }
    }
    return all;
  }

  /** Returns a container of the model's kind. Only a map has keys. */
  private static Object like(Object model, List<Object> keys, List<Object> elements) {
    if (model.getClass().isArray()) {
      Object array = Array.newInstance(model.getClass().getComponentType(), elements.size());
      for (int index = 0; index < elements.size(); index++) {
        Array.set(array, index, elements.get(index));
      }
      return array;
    }
    if (keys == null) {
      Collection<Object> collection = emptyCollection(model);
      collection.addAll(elements);
      return collection;
    }
    Map<Object, Object> map = emptyMap(model);
    for (int index = 0; index < keys.size(); index++) {
      map.put(keys.get(index), elements.get(index));
    }
    return map;
  }

  @SuppressWarnings("unchecked") // The new set gets elements of the same classes.
  private static Collection<Object> emptyCollection(Object model) {
    if (model instanceof SortedSet) {
      return new TreeSet<>(((SortedSet<Object>) model).comparator());
    } else if (model instanceof Set) {
      return model.getClass() == HashSet.class ? new HashSet<>() : new LinkedHashSet<>();
    } else if (model instanceof LinkedList) {
      return new LinkedList<>();
    }
    return model instanceof ArrayDeque ? new ArrayDeque<>() : new ArrayList<>();
  }

  @SuppressWarnings("unchecked") // The new map gets keys of the same classes.
  private static Map<Object, Object> emptyMap(Object model) {
    if (model instanceof SortedMap) {
      return new TreeMap<>(((SortedMap<Object, Object>) model).comparator());
    }
    return model.getClass() == HashMap.class ? new HashMap<>() : new LinkedHashMap<>();
  }
}
