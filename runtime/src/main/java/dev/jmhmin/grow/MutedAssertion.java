package dev.jmhmin.grow;

import dev.jmhmin.inputs.Containers;
import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;

/** Lets a test go on after a failed assertion, since grown inputs give other results. */
public final class MutedAssertion {
  /** Is the name of a call site whose method the test's own class inherits. */
  public static final String INHERITED = "inherited";

  private static final String LIBRARIES =
      "junit.framework.(Assert|TestCase)|org.junit.Assert|org.junit.jupiter.api.Assertions|org.testng.Assert(JUnit)?";

  private final MethodHandle target;
  private final Class<?> resultType;

  private MutedAssertion(MethodHandle target, MethodType type) {
    this.target = Handles.takingAnArray(target, type);
    resultType = type.returnType();
  }

  /** Links an {@code invokedynamic} that has replaced a call of an assertion library. */
  public static CallSite link(
      MethodHandles.Lookup caller, String name, MethodType type, MethodHandle target)
      throws ReflectiveOperationException {
    // A test may inherit its assertions from a library, or from a class that calls production code.
    if (name.equals(INHERITED)
        && !caller.revealDirect(target).getDeclaringClass().getName().matches(LIBRARIES)) {
      return new ConstantCallSite(target.asFixedArity().asType(type));
    }
    return new ConstantCallSite(Handles.calling(new MutedAssertion(target, type)::call, type));
  }

  private Object call(Object[] values) throws Throwable {
    if (resultType == void.class && !mayRunCode(values)) {
      return null;
    }
    try {
      return (Object) target.invokeExact(values);
    } catch (AssertionError e) {
      // A chain of assertions goes on with its receiver.
      return values.length > 0 && resultType.isInstance(values[0]) ? values[0] : null;
    }
  }

  /** Tells whether an assertion may run a lambda, or the production code's {@code equals}. */
  private static boolean mayRunCode(Object[] values) {
    for (Object value : values) {
      if (value != null
          && (value.getClass().getClassLoader() != null
              || Containers.size(value) > 0 && mayRunCode(firstElement(value)))) {
        return true;
      }
    }
    return false;
  }

  private static Object[] firstElement(Object container) {
    Class<?> component = container.getClass().getComponentType();
    boolean isPlain = component != null && component.isPrimitive();
    Object first = isPlain ? null : Containers.elements(container).get(0);
    // A container may hold itself.
    return new Object[] {Containers.size(first) < 0 ? first : null};
  }
}
