package dev.jmhmin.worker;

import dev.jmhmin.recorder.Feature;
import dev.jmhmin.recorder.Features;
import java.io.OutputStream;
import java.io.PrintStream;

/** Stands in for standard output or error in a traced JVM, and counts what is printed. */
final class Printing extends OutputStream {
  private final Feature stream;

  private Printing(Feature stream) {
    this.stream = stream;
  }

  static void count() {
    System.setOut(new PrintStream(new Printing(Feature.STDOUT)));
    System.setErr(new PrintStream(new Printing(Feature.STDERR)));
  }

  @Override
  public void write(int b) {
    write(new byte[] {(byte) b}, 0, 1);
  }

  @Override
  public void write(byte[] bytes, int offset, int length) {
    Features.prints(stream, bytes, offset, length);
  }
}
