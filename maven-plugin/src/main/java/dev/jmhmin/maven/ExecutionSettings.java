package dev.jmhmin.maven;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.maven.execution.MavenSession;
import org.apache.maven.model.Plugin;
import org.apache.maven.model.PluginExecution;
import org.apache.maven.plugin.MojoExecution;
import org.apache.maven.plugin.PluginParameterExpressionEvaluator;
import org.apache.maven.plugin.descriptor.MojoDescriptor;
import org.apache.maven.project.MavenProject;
import org.codehaus.plexus.component.configurator.expression.ExpressionEvaluationException;
import org.codehaus.plexus.util.xml.Xpp3Dom;

/**
 * Reads the configuration of one execution of another plugin, such as Surefire. Properties have the
 * values that the build has given them by now.
 */
final class ExecutionSettings {
  /** This matches <code>${name}</code>, and Surefire's form of it that starts with an at sign. */
  private static final Pattern PROPERTY = Pattern.compile("[$@]\\{([^}]+)}");

  /** A property's value may name further properties, down to this depth. */
  private static final int MAX_DEPTH = 3;

  private final Xpp3Dom configuration;
  private final PluginParameterExpressionEvaluator evaluator;

  private ExecutionSettings(MavenSession session, MavenProject project, Object configuration) {
    this.configuration = configuration == null ? new Xpp3Dom("none") : (Xpp3Dom) configuration;
    MavenSession own = session.clone();
    own.setCurrentProject(project);
    evaluator =
        new PluginParameterExpressionEvaluator(own, new MojoExecution(new MojoDescriptor()));
  }

  private ExecutionSettings(Xpp3Dom configuration, PluginParameterExpressionEvaluator evaluator) {
    this.configuration = configuration;
    this.evaluator = evaluator;
  }

  /** Gives the settings of each execution of a goal, or the plugin's own if it has none. */
  static List<ExecutionSettings> of(
      MavenSession session, MavenProject project, String artifactId, String goal) {
    Plugin plugin = project.getPlugin("org.apache.maven.plugins:" + artifactId);
    List<ExecutionSettings> all = new ArrayList<>();
    if (plugin != null) {
      for (PluginExecution execution : plugin.getExecutions()) {
        if (execution.getGoals().contains(goal) && !"none".equals(execution.getPhase())) {
          all.add(new ExecutionSettings(session, project, execution.getConfiguration()));
        }
      }
    }
    if (all.isEmpty()) {
      all.add(
          new ExecutionSettings(
              session, project, plugin == null ? null : plugin.getConfiguration()));
    }
    return all;
  }

  /** Gives the element's text, or else the property's value, or else null. */
  String text(String element, String property) {
    Xpp3Dom child = configuration.getChild(element);
    String given = child != null ? child.getValue() : null;
    String text = expand(given != null || property == null ? given : "${" + property + "}");
    return text == null || text.isEmpty() ? null : text;
  }

  /** Tells whether the element, or else the property, is true. */
  boolean isTrue(String element, String property) {
    return Boolean.parseBoolean(text(element, property));
  }

  /** Gives the element's children, or else the items between the commas of its text. */
  List<String> list(String element, String property) {
    List<String> items = new ArrayList<>();
    for (Xpp3Dom child : children(element)) {
      items.add(expand(child.getValue()));
    }
    String text = items.isEmpty() ? text(element, property) : null;
    if (text != null) {
      items.addAll(Arrays.asList(text.split("\\s*,\\s*")));
    }
    items.removeIf(item -> item == null || item.isEmpty());
    return items;
  }

  /** Gives the element's children by name. A child may also have a name and a value inside it. */
  Map<String, String> map(String element) {
    Map<String, String> entries = new LinkedHashMap<>();
    for (Xpp3Dom child : children(element)) {
      boolean pair = child.getChild("name") != null && child.getChild("value") != null;
      String value = expand((pair ? child.getChild("value") : child).getValue());
      entries.put(
          pair ? child.getChild("name").getValue() : child.getName(), value == null ? "" : value);
    }
    return entries;
  }

  /** Gives the element's children, each as settings of its own. */
  List<ExecutionSettings> elements(String element) {
    List<ExecutionSettings> all = new ArrayList<>();
    for (Xpp3Dom child : children(element)) {
      all.add(new ExecutionSettings(child, evaluator));
    }
    return all;
  }

  private Xpp3Dom[] children(String element) {
    Xpp3Dom parent = configuration.getChild(element);
    return parent == null ? new Xpp3Dom[0] : parent.getChildren();
  }

  /**
   * Replaces each property by its value. One that nothing defines is dropped, since it would keep
   * the JVM from starting.
   */
  private String expand(String text) {
    String expanded = text;
    for (int depth = 0; expanded != null && depth <= MAX_DEPTH; depth++) {
      StringBuffer next = new StringBuffer();
      Matcher property = PROPERTY.matcher(expanded);
      while (property.find()) {
        String value = depth < MAX_DEPTH ? lookUp(property.group(1)) : "";
        property.appendReplacement(next, Matcher.quoteReplacement(value));
      }
      expanded = property.appendTail(next).toString().trim();
    }
    return expanded;
  }

  private String lookUp(String name) {
    try {
      Object value = evaluator.evaluate("${" + name + "}");
      return value != null ? value.toString() : name.equals("surefire.forkNumber") ? "1" : "";
    } catch (ExpressionEvaluationException e) {
      return "";
    }
  }
}
