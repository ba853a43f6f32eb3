package dev.jmhmin.model;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Starts the jmhmin binary, for both plugins. */
public final class Binary {
  /** The binary gets this many seconds to stop its JVMs, before it is killed. */
  private static final int SECONDS_TO_STOP = 20;

  private final File file;
  private final File projectFolder;

  private Binary(File file, File projectFolder) {
    this.projectFolder = projectFolder;
    this.file = file;
  }

  /** Takes the binary in this file, and refuses one whose version is not the plugin's. */
  public static Binary at(File file, File projectFolder) throws IOException, InterruptedException {
    Binary binary = new Binary(file, projectFolder);
    List<String> printed = new ArrayList<>();
    binary.run(new CommandLine("--version"), null, printed::add, ignored -> {});
    if (!printed.contains("jmhmin " + BinarySearch.VERSION)) {
      throw new IOException(
          String.format(
              "The plugin has version %s, but %s says \"%s\". Use one version of both. To have the"
                  + " plugin fetch its own binary, unset JMHMIN and the executable setting.",
              BinarySearch.VERSION, file, String.join(" ", printed)));
    }
    return binary;
  }

  /**
   * Gives the flags for one setting. Null and false give none, true gives the bare flag, and a list
   * gives one flag for each item.
   */
  public static List<String> flags(String name, Object value) {
    List<String> flags = new ArrayList<>();
    if (Boolean.TRUE.equals(value)) {
      flags.add("--" + name);
    } else if (!Boolean.FALSE.equals(value)) {
      items(value).forEach(item -> flags.add("--" + name + "=" + item));
    }
    return flags;
  }

  private static Collection<?> items(Object value) {
    if (value == null) {
      return Collections.emptyList();
    }
    return value instanceof Collection ? (Collection<?>) value : Collections.singleton(value);
  }

  /**
   * Runs a command to its end, and passes on each line of its output as it comes.
   *
   * @param toolHome the installation of Maven or Gradle with which the binary is to build the base
   *     of a change, or null for the one on the PATH
   * @param results takes the lines of standard output
   * @param progress takes the lines of standard error, except for the error message
   * @throws IOException with the binary's error message, if the command fails
   */
  public void run(
      CommandLine line, String toolHome, Consumer<String> results, Consumer<String> progress)
      throws IOException, InterruptedException {
    List<String> words = line.words();
    words.add(0, file.getPath());
    ProcessBuilder builder = new ProcessBuilder(words).directory(projectFolder);
    if (toolHome != null) {
      String first = new File(toolHome, "bin").getPath();
      // Windows spells the name "Path", and this map would take "PATH" for another variable.
      String name =
          builder.environment().containsKey("PATH") || File.separatorChar == '/' ? "PATH" : "Path";
      builder.environment().merge(name, first, (path, tool) -> tool + File.pathSeparator + path);
    }
    builder.environment().put("JMHMIN_STOP_WITH_INPUT", "1");
    Process process = builder.start();
    Thread stopper = new Thread(() -> stop(process));
    Runtime.getRuntime().addShutdownHook(stopper);
    StringBuffer error = new StringBuffer();
    try {
      Thread out = forward(process.getInputStream(), results);
      Thread err =
          forward(
              process.getErrorStream(),
              text -> {
                // The error message is held back, so that the build tool prints it last.
                if (error.length() > 0 || text.startsWith("error: ")) {
                  error.append('\n').append(text.replaceFirst("^error: ", ""));
                } else {
                  progress.accept(text);
                }
              });
      int status = process.waitFor();
      out.join();
      err.join();
      if (status != 0) {
        throw new IOException(
            "jmhmin " + line.command() + " failed with exit status " + status + ":" + error);
      }
    } finally {
      stop(process);
      Runtime.getRuntime().removeShutdownHook(stopper);
    }
  }

  /**
   * Asks the binary to stop, by closing its input. On Windows, {@link Process#destroy} would kill
   * it at once, and leave the JVMs that it has started running.
   */
  private static void stop(Process process) {
    try {
      process.getOutputStream().close();
      process.waitFor(SECONDS_TO_STOP, TimeUnit.SECONDS);
    } catch (IOException cannotBeAsked) {
      // It is killed below.
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    process.destroyForcibly();
  }

  private static Thread forward(InputStream stream, Consumer<String> consumer) {
    BufferedReader reader =
        new BufferedReader(new InputStreamReader(stream, StandardCharsets.UTF_8));
    Thread thread = new Thread(() -> reader.lines().forEach(consumer), "jmhmin-output");
    thread.start();
    return thread;
  }

  /** Collects the arguments for one run of the binary. A value that is null adds nothing. */
  public static final class CommandLine {
    private static final Pattern WORD = Pattern.compile("(\"[^\"]*\"|\\S)+");

    private final String command;
    private final List<String> positionals = new ArrayList<>();
    private final List<String> flags = new ArrayList<>();
    private final List<String> trailing = new ArrayList<>();

    /** Starts the line for a command, such as {@code select} or {@code contest run}. */
    public CommandLine(String command) {
      this.command = command;
    }

    public String command() {
      return command;
    }

    /**
     * Fails if a setting that the command needs has no value. The binary could not say which one is
     * missing, since the next positional argument would take its place.
     */
    public void require(String setting, Object value) throws IOException {
      if (items(value).isEmpty()) {
        throw new IOException(
            String.format(
                "jmhmin %s needs the setting `%s`. Set it in the build file, or as the property"
                    + " jmhmin.%s.",
                command, setting, setting));
      }
    }

    /** Adds the next positional argument, or one for each item of a list. */
    public void positional(Object value) {
      items(value).forEach(item -> positionals.add(item.toString()));
    }

    /** Adds the flags that {@link Binary#flags} gives for a setting. */
    public void flag(String name, Object value) {
      flags.addAll(Binary.flags(name, value));
    }

    /** Gives the flags so far, as a list that may be changed. */
    public List<String> flags() {
      return flags;
    }

    /** Gives the flags so far that have one of these names. */
    public List<String> flagsNamed(Collection<String> names) {
      List<String> named = new ArrayList<>(flags);
      named.removeIf(flag -> !names.contains(flag.substring("--".length()).split("=")[0]));
      return named;
    }

    /** Adds the words of a text after {@code --}. Double quotes group words. */
    public void trailing(Object text) {
      Matcher word = WORD.matcher(text == null ? "" : text.toString());
      while (word.find()) {
        trailing.add(word.group().replace("\"", ""));
      }
    }

    /** Gives all arguments in the order in which the binary takes them. */
    public List<String> words() {
      List<String> words = new ArrayList<>(Arrays.asList(command.split(" ")));
      words.addAll(positionals);
      words.addAll(flags);
      if (!trailing.isEmpty()) {
        words.add("--");
        words.addAll(trailing);
      }
      return words;
    }
  }
}
