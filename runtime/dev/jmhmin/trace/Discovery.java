package dev.jmhmin.trace;

import dev.jmhmin.support.Requests;
import dev.jmhmin.worker.Channel;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.platform.engine.UniqueId;
import org.junit.platform.engine.discovery.DiscoverySelectors;
import org.junit.platform.launcher.Launcher;
import org.junit.platform.launcher.TagFilter;
import org.junit.platform.launcher.TestIdentifier;
import org.junit.platform.launcher.TestPlan;
import org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder;

/** The tests of one class that are known before any runs, under the build's own filters. */
final class Discovery {
  /** Tests, and the templates and factories that will yield more, by unique id. */
  final Map<String, TestName> leaves = new LinkedHashMap<>();

  final Set<String> classes = new HashSet<>();

  private final Set<String> names = new HashSet<>();
  private final List<String> filteredOut;
  private final List<String> onlyMethods;
  private final TestPlan plan;

  Discovery(Launcher launcher, Channel.Request request) {
    filteredOut = request.all("without");
    onlyMethods = request.all("method");
    LauncherDiscoveryRequestBuilder builder =
        Requests.of(
            request.all("class").stream()
                .map(DiscoverySelectors::selectClass)
                .collect(Collectors.toList()));
    if (!request.all("tag").isEmpty()) {
      builder.filters(TagFilter.includeTags(request.all("tag")));
    }
    if (!request.all("not_tag").isEmpty()) {
      builder.filters(TagFilter.excludeTags(request.all("not_tag")));
    }
    plan = launcher.discover(builder.build());
    for (TestIdentifier engine : plan.getRoots()) {
      for (TestIdentifier top : plan.getChildren(engine)) {
        visit(top, new HashMap<>());
      }
    }
  }

  /** The ids that the first {@code count} children of a template or factory will have. */
  static List<String> children(String uniqueId, long count) {
    UniqueId id = UniqueId.parse(uniqueId);
    String type = id.getSegments().get(id.getSegments().size() - 1).getType();
    List<String> children = new ArrayList<>();
    for (int i = 1; i <= count; i++) {
      if (type.equals("test-template")) {
        children.add(id.append("test-template-invocation", "#" + i).toString());
      } else if (type.equals("test-factory") || type.equals("dynamic-container")) {
        children.add(id.append("dynamic-test", "#" + i).toString());
        children.add(id.append("dynamic-container", "#" + i).toString());
      }
    }
    return children;
  }

  /** Jupiter runs nothing when given several invocations of one class, so it gets the class. */
  static String selectable(String uniqueId) {
    return uniqueId.replaceFirst("/\\[class-template-invocation:.*", "");
  }

  private void visit(TestIdentifier node, Map<String, Integer> occurrences) {
    if (!plan.getChildren(node).isEmpty()) {
      plan.getChildren(node).forEach(child -> visit(child, occurrences));
      return;
    }
    TestName name = new TestName(plan, node);
    classes.addAll(name.classes);
    // JUnit 4's runners list each invocation up front, and count from 0.
    int occurrence = occurrences.merge(name.toString(), 1, Integer::sum) - 1;
    boolean listed =
        node.getUniqueId().startsWith("[engine:junit-vintage]")
            && name.source != null
            && node.getDisplayName().contains("[");
    if (listed || occurrence > 0) {
      name.invocation.add(String.valueOf(occurrence));
    }
    boolean wanted = onlyMethods.isEmpty() || onlyMethods.contains(name.method);
    if (wanted && !filteredOut.contains(name.method) && names.add(name.toString())) {
      leaves.put(node.getUniqueId(), name);
    }
  }
}
