package dev.jmhmin.model;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Says which jars jmhmin needs beside a test class path, in versions that match it. */
public final class Tools {
  private static final String ASM = "9.11.1";
  private static final String JMH = "1.37";

  /** This version of the JUnit Platform is for projects without one. Only 1.x runs on Java 8. */
  private static final String PLATFORM = "1.13.4";

  /** This is the version of the JUnit team's engine for TestNG. */
  private static final String TESTNG_ENGINE = "1.0.6";

  private Tools() {}

  /** Prints a role and its coordinates on each line, for the class path listed in a file. */
  public static void main(String[] args) throws IOException {
    List<File> classpath = new ArrayList<>();
    for (String entry : Files.readAllLines(Paths.get(args[0]), StandardCharsets.UTF_8)) {
      classpath.add(new File(entry));
    }
    wanted(classpath)
        .forEach((role, jars) -> jars.forEach(jar -> System.out.println(role + " " + jar)));
  }

  /**
   * Gives the jars' Maven coordinates for each role: {@code asm}, {@code jmh} and {@code junit}.
   */
  public static Map<String, List<String>> wanted(Collection<File> classpath) {
    String jmh = version(classpath, "jmh-core", JMH);
    Map<String, List<String>> wanted = new LinkedHashMap<>();
    wanted.put("asm", Collections.singletonList("org.ow2.asm:asm-tree:" + ASM));
    wanted.put("jmh", Collections.singletonList("org.openjdk.jmh:jmh-generator-annprocess:" + jmh));
    wanted.put("junit", junit(classpath));
    return wanted;
  }

  private static List<String> junit(Collection<File> classpath) {
    String platform = version(classpath, "junit-platform-commons", PLATFORM);
    // Until version 6 the engines were numbered 5.x, and the platform 1.x.
    String engines = platform.replaceFirst("^1\\.", "5.");
    List<String> jars = new ArrayList<>();
    jars.add("org.junit.platform:junit-platform-launcher:" + platform);
    if (version(classpath, "junit-jupiter-api", null) != null) {
      jars.add("org.junit.jupiter:junit-jupiter-engine:" + engines);
    }
    if (classpath.stream().anyMatch(jar -> jar.getName().matches("junit(-dep)?(-\\d.*)?\\.jar"))) {
      jars.add("org.junit.vintage:junit-vintage-engine:" + engines);
    }
    if (version(classpath, "testng", null) != null) {
      jars.add("org.junit.support:testng-engine:" + TESTNG_ENGINE);
    }
    return jars;
  }

  /** Gives the version in the name of an artifact's jar, if the class path has one. */
  private static String version(Collection<File> classpath, String artifact, String otherwise) {
    Pattern name = Pattern.compile(artifact + "-(\\d.*)\\.jar");
    for (File entry : classpath) {
      Matcher jar = name.matcher(entry.getName());
      if (jar.matches()) {
        return jar.group(1);
      }
    }
    return otherwise;
  }
}
