package dev.jmhmin.gradle;

import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.gradle.api.file.RegularFileProperty;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.OutputDirectories;
import org.gradle.api.tasks.OutputFile;
import org.gradle.api.tasks.OutputFiles;
import org.gradle.api.tasks.TaskAction;
import org.gradle.work.DisableCachingByDefault;

/** {@code jmhmin select}. */
@DisableCachingByDefault(because = "Its output holds this machine's paths and times")
public abstract class MinimiseTask extends CommandTask implements SelectSettings {
  private final List<String> howToBuildTheBase = BaseBuild.flags(getProject());

  /** The limit that the {@code jmhmin} block sets, as a flag. */
  @Input
  public abstract ListProperty<String> getConfiguredLimits();

  @OutputFile
  public abstract RegularFileProperty getIncludeFile();

  /** The kept selection is one, so that an edit to it makes the task run. */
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

  @OutputDirectories
  public List<File> getFolders() {
    return Arrays.asList(output("generated"), output("modules"));
  }

  @TaskAction
  public void select() throws InterruptedException {
    List<String> flags = Settings.flags(SelectSettings.class, this, getConfiguredLimits().get());
    // Always, since jmhmin.toml may be what names a base.
    flags.addAll(howToBuildTheBase);
    jmhmin("select", flags);
  }

  /** A branch can move while no input does, and jmhmin.toml may be what names it. */
  boolean dependsOnInputsAlone() {
    try {
      byte[] last = Files.readAllBytes(output("selection.json").toPath());
      boolean forAChange = new String(last, StandardCharsets.UTF_8).contains("\"since\": {");
      return !forAChange && !getRetrace().getOrElse(false);
    } catch (IOException noSelectionYet) {
      return false;
    }
  }

  private File output(String name) {
    return new File(resolve(getOut().get()), name);
  }
}
