package dev.jmhmin.gradle;

import dev.jmhmin.model.Binary;
import dev.jmhmin.model.BinarySearch;
import java.io.File;
import java.io.IOException;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.gradle.api.DefaultTask;
import org.gradle.api.GradleException;
import org.gradle.api.provider.ListProperty;
import org.gradle.api.provider.Property;
import org.gradle.api.tasks.Input;
import org.gradle.api.tasks.Internal;
import org.gradle.api.tasks.TaskAction;
import org.gradle.work.DisableCachingByDefault;

/**
 * Runs one of the binary's commands. Each command has a generated subclass, with a property for
 * every flag.
 */
@DisableCachingByDefault(because = "Its output holds this machine's paths and times")
public abstract class CommandTask extends DefaultTask implements CommonSettings {
  private final File projectFolder = getProject().getProjectDir();
  private final String gradleHome =
      Objects.toString(getProject().getGradle().getGradleHomeDir(), null);

  /** Holds the flags for those of the exclusive settings that the {@code jmhmin} block sets. */
  @Input
  public abstract ListProperty<String> getExclusiveFlagsOfBlock();

  /** Holds the binary from the build's repositories. */
  @Internal
  public abstract Property<BinaryArtifact> getBinaryArtifact();

  /** Sets the description that {@code gradle tasks} shows. */
  abstract void setDefaultDescription();

  /** Gives the command with the values of this task's settings. */
  abstract Binary.CommandLine commandLine() throws IOException;

  /** Gives the settings of which any one on the command line replaces the others in the block. */
  List<String> exclusiveSettings() {
    return Collections.emptyList();
  }

  /** Runs the command, and fails the build with the binary's message if the command fails. */
  @TaskAction
  public void runCommand() throws InterruptedException {
    try {
      Binary.CommandLine line = commandLine();
      // An exclusive flag that the block does not have was given to the task, and so it wins.
      List<String> ofBlock = getExclusiveFlagsOfBlock().get();
      if (!ofBlock.containsAll(line.flagsNamed(exclusiveSettings()))) {
        line.flags().removeAll(ofBlock);
      }
      runBinary(line);
    } catch (IOException e) {
      throw new GradleException(e.getMessage());
    }
  }

  void runBinary(Binary.CommandLine line) throws IOException, InterruptedException {
    Binary.at(findBinary(getLogger()::lifecycle), projectFolder)
        .run(line, gradleHome, getLogger()::quiet, getLogger()::lifecycle);
  }

  final File findBinary(Consumer<String> log) throws IOException {
    return BinarySearch.find(
        getExecutable().getOrNull(), projectFolder, getBinaryArtifact().get(), log);
  }

  final File projectFolder() {
    return projectFolder;
  }
}
