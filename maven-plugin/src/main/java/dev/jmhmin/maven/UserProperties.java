package dev.jmhmin.maven;

import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.apache.maven.execution.MavenSession;

/** Finds the properties that the user has given to the build. */
final class UserProperties {
  private UserProperties() {}

  /** Leaves out jmhmin's own, and the paths that Maven 4 adds, which are wrong for a base. */
  static Map<String, String> of(MavenSession session) {
    Properties all = session.getUserProperties();
    Map<String, String> given = new TreeMap<>();
    for (String key : all.stringPropertyNames()) {
      if (!key.matches(
          "(jmhmin|maven\\.(installation|user|project))\\..*|session\\.\\w+Directory")) {
        given.put(key, all.getProperty(key));
      }
    }
    return given;
  }
}
