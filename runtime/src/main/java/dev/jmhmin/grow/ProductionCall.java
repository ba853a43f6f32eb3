package dev.jmhmin.grow;

import java.lang.invoke.CallSite;
import java.lang.invoke.ConstantCallSite;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.Collections;
import java.util.Set;

/** Stands for one place where a test calls a method or a constructor of the production code. */
public final class ProductionCall {
  /** Has the names of the production code's classes. The instrumenter fills it in. */
  public static Set<String> productionClasses = Collections.emptySet();

  static final String CONSTRUCTOR = "new";

  final Class<?> owner;
  final String name;

  /** Has the receiver as its first parameter, if there is one. */
  final MethodType type;

  /** Is 1 if there is a receiver, and 0 otherwise. */
  final int firstArgument;

  private final MethodHandle target;
  private final boolean hasProductionOwner;

  private ProductionCall(
      Class<?> owner, String name, MethodType type, int firstArgument, MethodHandle target) {
    this.owner = owner;
    this.name = name;
    this.type = type;
    this.firstArgument = firstArgument;
    this.target = Handles.takingAnArray(target, type);
    hasProductionOwner = productionClasses.contains(owner.getName());
  }

  /** Links an {@code invokedynamic} that has replaced a call. */
  public static CallSite link(
      MethodHandles.Lookup caller,
      String name,
      MethodType type,
      MethodHandle target,
      Class<?> owner,
      int receivers)
      throws ReflectiveOperationException {
    ProductionCall call = new ProductionCall(owner, name, type, receivers, target);
    return new ConstantCallSite(Handles.calling(call::call, type));
  }

  /** Calls the production code with the receiver, if any, and the arguments. */
  Object invoke(Object[] values) throws Throwable {
    return (Object) target.invokeExact(values);
  }

  private Object call(Object[] values) throws Throwable {
    TestRun run = TestRun.outsideProductionCode();
    if (run == null) {
      return invoke(values);
    }
    // Through one of the JDK's interfaces, only the receiver tells whose code runs.
    Class<?> callee = hasProductionOwner || values[0] == null ? owner : values[0].getClass();
    if (!productionClasses.contains(callee.getName())) {
      return invoke(values);
    }
    String className = callee.getName().substring(callee.getName().lastIndexOf('.') + 1);
    return run.call(this, className + "." + name, values);
  }
}
