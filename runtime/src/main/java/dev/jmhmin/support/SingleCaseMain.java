package dev.jmhmin.support;

import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import org.openjdk.jmh.runner.BenchmarkList;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.format.OutputFormat;
import org.openjdk.jmh.runner.format.OutputFormatFactory;
import org.openjdk.jmh.runner.options.ChainedOptionsBuilder;
import org.openjdk.jmh.runner.options.CommandLineOptionException;
import org.openjdk.jmh.runner.options.CommandLineOptions;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Starts JMH for one case of a hand-written benchmark. JMH's own {@code -p} would split a value on
 * commas, and a fork that names its {@code jvmArgs} would not inherit this JVM's arguments.
 */
public final class SingleCaseMain {
  private SingleCaseMain() {}

  /**
   * Runs JMH. The first argument holds the parameters as a query string, and the others are JMH's.
   */
  public static void main(String[] args) throws IOException, RunnerException {
    try {
      CommandLineOptions given = new CommandLineOptions(Arrays.copyOfRange(args, 1, args.length));
      ChainedOptionsBuilder options = new OptionsBuilder().parent(given);
      for (String param : args[0].split("&")) {
        String[] pair = param.split("=", 2);
        if (pair.length == 2) {
          options.param(pair[0], URLDecoder.decode(pair[1], "UTF-8"));
        }
      }
      List<String> forkArguments =
          new ArrayList<>(ManagementFactory.getRuntimeMXBean().getInputArguments());
      forkArguments.addAll(given.getJvmArgs().orElse(annotatedArguments(given)));
      options.jvmArgs(forkArguments.toArray(new String[0]));
      new Runner(options.build()).run();
    } catch (CommandLineOptionException e) {
      System.err.println("Error parsing command line: " + e.getMessage());
      System.exit(1);
    }
  }

  private static Collection<String> annotatedArguments(CommandLineOptions given) {
    OutputFormat silent = OutputFormatFactory.createFormatInstance(System.out, VerboseMode.SILENT);
    return BenchmarkList.defaultList()
        .find(silent, given.getIncludes(), given.getExcludes())
        .stream()
        .findFirst()
        .map(entry -> entry.getJvmArgs().orElse(Collections.emptyList()))
        .orElse(Collections.emptyList());
  }
}
