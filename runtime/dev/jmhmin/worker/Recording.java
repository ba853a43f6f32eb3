package dev.jmhmin.worker;

import dev.jmhmin.model.Json;
import dev.jmhmin.recorder.CallTree;
import dev.jmhmin.recorder.Coverage;
import dev.jmhmin.recorder.Recorder;
import dev.jmhmin.recorder.Tally;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;

/** A test's latest tree of calls. It waits in a file, or memory would grow with the class. */
public final class Recording {
  private static final String FOLDER = System.getProperty("jmhmin.trees");

  private File file;
  private Object described;

  /** Takes the run's tree, if it has one, in place of any earlier one. */
  public void take(Tally run) {
    CallTree tree = run.calls;
    if (tree == null) {
      return;
    }
    try {
      file = file != null ? file : File.createTempFile("tree", null, new File(FOLDER));
      try (OutputStream out = new FileOutputStream(file)) {
        out.write(tree.isCut() ? new byte[0] : tree.bytes());
      }
      described =
          Json.object(
              "file", file.getName(),
              "cut", tree.isCut(),
              "covered", Coverage.describe(run.touched));
    } catch (IOException e) {
      described = null;
      Recorder.PROBLEMS.add("a test's calls could not be written: " + e);
    }
  }

  /** Null if there is no tree. */
  public Object describe() {
    return described;
  }
}
