package dev.jmhmin.maven;

import java.util.Map;
import java.util.Properties;
import java.util.TreeMap;
import org.apache.maven.execution.MavenSession;

/** Finds the properties that the user has given to the build. */
final class UserProperties {
  private UserProperties() {}

  /** Leaves out jmhmin's own, and those that Maven 4 adds from its installation. */
  static Map<String, String> of(MavenSession session) {
    Properties all = session.getUserProperties();
    Map<String, String> given = new TreeMap<>();
    for (String key : all.stringPropertyNames()) {
      String value = all.getProperty(key);
      boolean isDefault = key.equals("maven.repo.central") && value.startsWith("${");
      if (!isDefault && !key.matches("(jmhmin|maven\\.(installation|user|project))\\..*")) {
        given.put(key, value);
      }
    }
    return given;
  }
}
