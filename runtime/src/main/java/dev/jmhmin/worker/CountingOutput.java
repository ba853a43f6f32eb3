package dev.jmhmin.worker;

import dev.jmhmin.recorder.Feature;
import dev.jmhmin.recorder.FeatureCounter;
import dev.jmhmin.support.Console;
import java.io.OutputStream;
import java.io.PrintStream;

/** Stands in for standard output or error in a traced JVM, and counts what is printed. */
final class CountingOutput extends OutputStream {
  private final Feature stream;

  private CountingOutput(Feature stream) {
    this.stream = stream;
  }

  static void install() {
    Console.discard();
    System.setOut(new PrintStream(new CountingOutput(Feature.STDOUT)));
    System.setErr(new PrintStream(new CountingOutput(Feature.STDERR)));
  }

  @Override
  public void write(int b) {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    FeatureCounter.prints(stream, bytes, offset, length);
  }
}
