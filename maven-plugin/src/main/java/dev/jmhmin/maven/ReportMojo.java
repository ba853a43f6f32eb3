package dev.jmhmin.maven;

import java.io.IOException;
import java.util.Collections;
import org.apache.maven.plugins.annotations.Mojo;

/** Shows all results in the output folder as one HTML page. It builds nothing. */
@Mojo(name = "report", aggregator = true, threadSafe = true)
public class ReportMojo extends CommandMojo {
  @Override
  void perform() throws IOException, InterruptedException {
    jmhmin("report", Collections.emptyList());
  }
}
