package dev.jmhmin.grow;

import dev.jmhmin.inputs.Containers;
import dev.jmhmin.inputs.TextHolders;
import dev.jmhmin.model.Json;
import java.lang.invoke.MethodType;
import java.lang.reflect.Executable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;

/**
 * Writes a grown run's calls into production code as the statements of a benchmark. It keeps the
 * calls that were grown or repeated, and those that share an object with them.
 */
public final class BenchmarkStatements extends CallListener {
  /** A test that makes more calls than this gives no benchmark that anyone would read. */
  private static final int MOST_STATEMENTS = 200;

  private final Growth growth;
  private final SourceValues source;
  private final List<Step> steps = new ArrayList<>();
  private final List<Object> fields = new ArrayList<>();

  /** Holds one call, with source for each of its values as the test gave it. */
  private static final class Step {
    final MadeCall call;
    final Expression[] values;

    /** Has the earlier steps whose results this one uses. */
    final List<Integer> uses = new ArrayList<>();

    /** Names the class of a value that has no source, if there is one. */
    String unwritable;

    Step(MadeCall call) {
      this.call = call;
      values = new Expression[call.sizes.length];
    }
  }

  /** Starts to follow a grown run of a test in this class. */
  public BenchmarkStatements(TestRun run, Class<?> test) {
    growth = run.growth();
    source = new SourceValues(test);
    run.tell(this);
  }

  /**
   * Returns the benchmark's parts or the reason for having none, as {@code Statements} in jmhmin.
   */
  public Map<String, Object> describe() {
    SortedSet<Integer> kept = relatedSteps();
    while (!kept.isEmpty() && !steps.get(kept.last()).call.reachesChange) {
      kept.remove(kept.last());
    }
    for (int number : kept) {
      if (steps.get(number).unwritable != null) {
        String type = steps.get(number).unwritable;
        return Json.object("impossible", "the test passes a " + type + " that has no source");
      }
    }
    if (kept.isEmpty() || kept.size() > MOST_STATEMENTS) {
      String why = kept.isEmpty() ? "the grown input reaches the change only indirectly" : null;
      return Json.object("impossible", why == null ? "the test makes too many calls" : why);
    }
    List<String> lines = new ArrayList<>();
    for (int number : kept) {
      boolean isUsed = kept.stream().anyMatch(other -> steps.get(other).uses.contains(number));
      lines.addAll(statements(number, isUsed));
    }
    return Json.object("written", Json.object("fields", fields, "lines", lines));
  }

  @Override
  void before(MadeCall call, Object[] values) {
    Step step = new Step(call);
    steps.add(step);
    for (int at = 0; at < values.length; at++) {
      try {
        if (TextHolders.isStream(values[at])
            && !source.isNamed(values[at])
            && call.site.type.parameterType(at).isInstance(TextHolders.like(values[at], ""))) {
          String text = TextHolders.read(values[at]);
          step.values[at] = source.writeText(values[at], text);
          values[at] = TextHolders.like(values[at], text);
        } else {
          step.values[at] = source.write(values[at]);
        }
        step.uses.addAll(step.values[at].uses);
      } catch (SourceValues.Unwritable e) {
        step.unwritable = e.getMessage();
      }
    }
  }

  @Override
  void after(MadeCall call, Object result) {
    int number = steps.size() - 1;
    boolean isShared =
        result instanceof Number && result.getClass().getClassLoader() == null
            || result instanceof Boolean
            || result instanceof Character
            || result instanceof Enum
            || Containers.size(result) == 0
            || "".equals(result);
    if (result != null && !isShared) {
      Class<?> type = source.visible(call.site.type.returnType());
      source.name(
          result, new Expression(variable(number), type, Collections.singletonList(number)));
    }
  }

  private SortedSet<Integer> relatedSteps() {
    SortedSet<Integer> kept = new TreeSet<>();
    for (int before = -1; before < kept.size() && kept.size() <= 10 * MOST_STATEMENTS; ) {
      before = kept.size();
      for (int number = 0; number < steps.size(); number++) {
        Step step = steps.get(number);
        boolean isRelated =
            kept.contains(number) || isChanged(step.call) || !Collections.disjoint(step.uses, kept);
        // A call that can't be written is left out, unless the slowdown may depend on it.
        boolean matters = step.call.reachesChange || isChanged(step.call) || kept.contains(number);
        if (isRelated && !step.call.threw && (step.unwritable == null || matters)) {
          kept.add(number);
          kept.addAll(step.uses);
        }
      }
    }
    return kept;
  }

  private static boolean isChanged(MadeCall call) {
    for (boolean isGrown : call.isGrown) {
      if (isGrown) {
        return true;
      }
    }
    return call.isRepeated;
  }

  private List<String> statements(int number, boolean isUsed) {
    Step step = steps.get(number);
    MethodType type = step.call.site.type;
    Expression[] values = step.values.clone();
    for (int at = 0; at < values.length; at++) {
      if (step.call.isGrown[at]) {
        values[at] = grown(values[at], type.parameterType(at));
      }
    }
    String call = invocation(step.call.site, values);
    String declaration =
        source.typeName(source.visible(type.returnType())) + " " + variable(number);
    List<String> lines = new ArrayList<>();
    lines.add(isUsed ? declaration + " = " + call + ";" : consumed(call, type));
    if (step.call.isRepeated) {
      for (int at = 1; growth.variesRepeats && at < values.length; at++) {
        String code = "Copies.distinct(" + values[at].code + ", copy)";
        values[at] = cast(code, type.parameterType(at));
      }
      lines.add("for (int copy = 1; copy < size; copy++) {");
      lines.add("  " + consumed(invocation(step.call.site, values), type));
      lines.add("}");
    }
    return lines;
  }

  /** Returns a field that the set-up fills, unless the value needs the result of another call. */
  private Expression grown(Expression value, Class<?> parameter) {
    Expression grown = cast("Way." + growth.way + ".grow(" + value.code + ", size)", parameter);
    if (!value.uses.isEmpty()) {
      return grown;
    }
    String name = "input" + (fields.size() + 1);
    fields.add(
        Json.object(
            "type_name",
            source.typeName(grown.type),
            "name",
            name,
            "value",
            grown.code,
            "is_immutable",
            value.type == String.class || value.type.isPrimitive()));
    return new Expression(name, grown.type);
  }

  private String invocation(ProductionCall site, Expression[] values) {
    List<String> arguments = new ArrayList<>();
    for (int at = site.firstArgument; at < values.length; at++) {
      arguments.add(passed(values[at], site.type.parameterType(at), isOverloaded(site)));
    }
    String list = "(" + String.join(", ", arguments) + ")";
    if (site.name.equals(ProductionCall.CONSTRUCTOR)) {
      return "new " + source.typeName(site.owner) + list;
    } else if (site.firstArgument == 0) {
      return source.typeName(site.owner) + "." + site.name + list;
    }
    String receiver = passed(values[0], site.owner, false);
    return (receiver.equals(values[0].code) ? receiver : "(" + receiver + ")")
        + "."
        + site.name
        + list;
  }

  private String passed(Expression value, Class<?> parameter, boolean mustBeExact) {
    boolean fits =
        value.type == parameter
            || !mustBeExact
                && (value.type == null
                    || parameter.isAssignableFrom(
                        MethodType.methodType(value.type).wrap().returnType()));
    // A cast of a negative number would be read as a subtraction.
    String code = value.code.startsWith("-") ? "(" + value.code + ")" : value.code;
    return fits ? value.code : cast(code, parameter).code;
  }

  private static boolean isOverloaded(ProductionCall site) {
    boolean isConstructor = site.name.equals(ProductionCall.CONSTRUCTOR);
    List<Executable> all = new ArrayList<>();
    Collections.addAll(
        all,
        isConstructor ? site.owner.getDeclaredConstructors() : site.owner.getDeclaredMethods());
    if (!isConstructor) {
      Arrays.stream(site.owner.getMethods()).filter(one -> !all.contains(one)).forEach(all::add);
    }
    all.removeIf(one -> one.isSynthetic() || !isConstructor && !one.getName().equals(site.name));
    all.removeIf(one -> one.getParameterCount() != site.type.parameterCount() - site.firstArgument);
    return all.size() > 1;
  }

  private Expression cast(String code, Class<?> type) {
    Class<?> visible = source.visible(type);
    return new Expression("(" + source.typeName(visible) + ") " + code, visible);
  }

  private static String consumed(String call, MethodType type) {
    return type.returnType() == void.class ? call + ";" : "blackhole.consume(" + call + ");";
  }

  private static String variable(int number) {
    return "result" + (number + 1);
  }
}
