package dev.jmhmin.model;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Finds the file of the jmhmin binary, for both plugins. */
public final class BinarySearch {
  /** This is the version of the plugins, which the binary must have too. */
  public static final String VERSION = "0.1.0";

  private static final String REMEDY =
      " Add a repository that has it, or build it with `cargo install --locked --path .` in"
          + " jmhmin's sources. Put your own binary on the PATH, or name it in JMHMIN or in the"
          + " executable setting.";

  /** Stands for the repositories of the running build. */
  public interface Repositories {
    /** Gives the file of the artifact that {@link #coordinates} names. */
    File resolveBinary() throws IOException;
  }

  private BinarySearch() {}

  /**
   * Takes the {@code executable} setting, or if that is null the variable JMHMIN, or else the
   * artifact for this platform, or else the program on the PATH.
   */
  public static File find(
      String setting, File projectFolder, Repositories repositories, Consumer<String> log)
      throws IOException {
    String variable = System.getenv("JMHMIN");
    if (setting != null) {
      return named(setting, "the executable setting", projectFolder);
    } else if (variable != null && !variable.isEmpty()) {
      return named(variable, "JMHMIN", projectFolder);
    }
    try {
      return executable(repositories.resolveBinary());
    } catch (IOException failure) {
      String cause = failure.getMessage();
      File own =
          onPath("jmhmin")
              .orElseThrow(
                  () ->
                      new IOException(
                          cause + "\nThe jmhmin binary is not on the PATH either." + REMEDY));
      log.accept("Using " + own + " from the PATH. " + cause);
      return own;
    }
  }

  /** Gives the group, name, version and classifier of this platform's binary, whose type is exe. */
  public static String[] coordinates() throws IOException {
    String classifier = classifier(System.getProperty("os.name"), System.getProperty("os.arch"));
    return new String[] {"dev.jmhmin", "jmhmin", VERSION, classifier};
  }

  /** Gives the error for an artifact that the build's repositories did not deliver. */
  public static IOException notResolved(String reason) throws IOException {
    String artifact = String.join(":", coordinates());
    return new IOException("The build can't resolve the binary " + artifact + ": " + reason);
  }

  /** Names a platform as the artifacts of protoc and Netty do. */
  static String classifier(String system, String processor) throws IOException {
    String name = system.toLowerCase(Locale.ROOT);
    String family = name.startsWith("mac") ? "osx" : name.startsWith("windows") ? "windows" : name;
    boolean isIntel = Arrays.asList("amd64", "x86_64").contains(processor);
    boolean isArm = Arrays.asList("aarch64", "arm64").contains(processor);
    if (isIntel && Arrays.asList("linux", "osx", "windows").contains(family)) {
      return family + "-x86_64";
    } else if (isArm && Arrays.asList("linux", "osx").contains(family)) {
      return family + "-aarch_64";
    }
    throw new IOException("jmhmin has no ready binary for " + system + " on " + processor + ".");
  }

  private static File named(String name, String origin, File projectFolder) throws IOException {
    Optional<File> found =
        new File(name).getParent() == null
            ? onPath(name)
            : firstProgram(Stream.of(projectFolder.toPath().resolve(name).toString()));
    String cause = origin + " names " + name + ", which is no executable file.";
    return found.orElseThrow(
        () -> new IOException(cause + " Correct it, or leave it out to have the binary fetched."));
  }

  private static Optional<File> onPath(String name) {
    String[] folders = String.valueOf(System.getenv("PATH")).split(File.pathSeparator);
    return firstProgram(Arrays.stream(folders).map(folder -> new File(folder, name).getPath()));
  }

  private static Optional<File> firstProgram(Stream<String> paths) {
    return paths
        .flatMap(path -> Stream.of(new File(path), new File(path + ".exe")))
        .filter(file -> file.isFile() && file.canExecute())
        .map(File::getAbsoluteFile)
        .findFirst();
  }

  /** A downloaded file has no permission to run, and its repository may be read-only. */
  private static File executable(File artifact) throws IOException {
    if (artifact.canExecute() || artifact.setExecutable(true, false) && artifact.canExecute()) {
      return artifact;
    }
    Path folder = Files.createTempDirectory("jmhmin");
    folder.toFile().deleteOnExit();
    File copy = Files.copy(artifact.toPath(), folder.resolve(artifact.getName())).toFile();
    copy.deleteOnExit();
    if (!copy.setExecutable(true)) {
      throw new IOException("Neither " + artifact + " nor a copy of it may be run.");
    }
    return copy;
  }
}
