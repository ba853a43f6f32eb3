package dev.jmhmin.gradle;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.InputFiles;
import org.gradle.api.tasks.OutputDirectories;
import org.gradle.api.tasks.OutputFile;
import org.gradle.api.tasks.OutputFiles;
import org.gradle.api.tasks.PathSensitive;
import org.gradle.api.tasks.PathSensitivity;
import org.gradle.work.DisableCachingByDefault;

/** Declares the inputs and outputs of {@code jmhmin select}, so that it can be up to date. */
@DisableCachingByDefault(because = "Its output holds this machine's paths and times")
public abstract class MinimiseTask extends SelectTask {
  /** Gives the files that the binary reads and that the build knows nothing of. */
  @InputFiles
  @PathSensitive(PathSensitivity.NONE)
  public List<File> getSettingsFileAndExtraTests() {
    List<File> files = new ArrayList<>(Arrays.asList(resolve("jmhmin.toml")));
    getExtraTests().getOrElse(new ArrayList<>()).forEach(folder -> files.add(resolve(folder)));
    return files;
  }

  /** Gives the binary's path, size and age, since a new version may select differently. */
  @Input
  public String getBinaryStamp() {
    try {
      File binary = findBinary(saidWhenTheTaskRuns -> {});
      return binary + " " + binary.length() + " " + binary.lastModified();
    } catch (IOException reportedWhenTheTaskRuns) {
      return "";
    }
  }

  /** Holds the file with the selection's regex. */
  @OutputFile
  public abstract RegularFileProperty getIncludeFile();

  /** Gives the other outputs. The kept selection is one, so that an edit to it reruns the task. */
  @OutputFiles
  public List<File> getOtherFiles() {
    List<File> files =
        new ArrayList<>(Arrays.asList(output("selection.json"), output("benchmarks.jar")));
    if (getKeep().isPresent()) {
      files.add(resolve(getKeep().get()));
    }
    if (getFeatures().getOrElse(false)) {
      files.addAll(Arrays.asList(output("features.json"), output("features.csv")));
    }
    return files;
  }

  /** Gives the folders of the generated benchmarks. */
  @OutputDirectories
  public List<File> getFolders() {
    return Arrays.asList(output("generated"), output("modules"));
  }

  /**
   * Tells whether the last selection holds while the inputs are unchanged. One that was made for a
   * change does not, since its base branch can move. Only the selection shows that, because
   * jmhmin.toml may be what names the base.
   */
  boolean dependsOnInputsAlone() {
    try {
      byte[] last = Files.readAllBytes(output("selection.json").toPath());
      boolean isForAChange = new String(last, StandardCharsets.UTF_8).contains("\"since\": {");
      // The files of an export may have been deleted, and belong to the user, not to Gradle.
      return !isForAChange && !getExport().isPresent() && !getRetrace().getOrElse(false);
    } catch (IOException noSelectionYet) {
      return false;
    }
  }

  private File output(String name) {
    return new File(resolve(getOut().get()), name);
  }

  private File resolve(String path) {
    return projectFolder().toPath().resolve(path).toFile();
  }
}
