package dev.jmhmin.trace;

import dev.jmhmin.plan.Junit3Suites;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.junit.platform.engine.TestSource;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.support.descriptor.ClassSource;
import org.junit.platform.engine.support.descriptor.MethodSource;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;

/** Names a test as users do: {@code pkg.Class#method(parameter types)[invocation]}. */
final class TestName {
  /** Holds the test's classes, from the outermost to the one that has the method. */
  final List<String> classes = new ArrayList<>();

  /** Holds the test's method, or null if the engine names none. */
  MethodSource source;

  /** Holds the numbers that the engine gave to the dynamic nodes on the way down to the test. */
  final List<String> invocation = new ArrayList<>();

  /** Holds the class and the method, as test filters see them. */
  final String method;

  TestName(TestPlan plan, TestIdentifier node) {
    String innermostClass = null;
    StringJoiner type = new StringJoiner("$");
    for (Optional<TestIdentifier> at = Optional.of(node);
        at.isPresent();
        at = plan.getParent(at.get())) {
      TestSource found = at.get().getSource().orElse(null);
      if (found instanceof MethodSource) {
        source = (MethodSource) found;
      } else if (found instanceof ClassSource) {
        String name = ((ClassSource) found).getClassName();
        innermostClass = innermostClass == null ? name : innermostClass;
        if (!classes.contains(name)) {
          classes.add(0, name);
        }
      }
    }
    for (UniqueId.Segment segment : UniqueId.parse(node.getUniqueId()).getSegments()) {
      // An inherited @Nested class is named after the class that it runs in.
      if (segment.getType().matches("(nested-)?class(-template)?|spec")) {
        type.add(segment.getValue());
      } else if (segment.getValue().matches("#\\d+")) {
        invocation.add(segment.getValue().substring(1));
      } else if (segment.getType().matches("invoc|iteration")
          && segment.getValue().matches("\\d+")) {
        // TestNG's engine and Spock count from 0.
        invocation.add(String.valueOf(Integer.parseInt(segment.getValue()) + 1));
      }
    }
    if (type.length() == 0) {
      type.add(source != null ? Junit3Suites.owner(node.getUniqueId(), source) : innermostClass);
    }
    boolean hasMethod = source != null || node.isTest();
    method =
        !hasMethod
            ? type.toString()
            : type + "#" + (source != null ? source.getMethodName() : node.getDisplayName());
  }

  String withoutInvocation() {
    String parameters = source == null ? null : source.getMethodParameterTypes();
    if (parameters == null || parameters.isEmpty()) {
      return method;
    }
    StringJoiner types = new StringJoiner(", ", "(", ")");
    for (String parameter : parameters.split(", ?")) {
      types.add(readable(parameter));
    }
    return method + types;
  }

  @Override
  public String toString() {
    return withoutInvocation()
        + (invocation.isEmpty() ? "" : "[" + String.join(".", invocation) + "]");
  }

  private static String readable(String type) {
    try {
      return type.startsWith("[")
          ? Class.forName(type, false, TestName.class.getClassLoader()).getTypeName()
          : type;
    } catch (ClassNotFoundException e) {
      return type;
    }
  }
}
