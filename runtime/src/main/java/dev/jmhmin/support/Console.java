package dev.jmhmin.support;

import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.io.PrintStream;

/**
 * Discards standard output and error, since a test that prints would do so a million times as a
 * benchmark. Standard input is emptied, since JMH leaves a fork's open and never writes to it.
 */
public final class Console {
  private Console() {}

  public static void discard() {
    PrintStream nowhere =
        new PrintStream(
            new OutputStream() {
              @Override
              public void write(int b) {}

              @Override
              public void write(byte[] bytes, int offset, int length) {}
            });
    System.setIn(new ByteArrayInputStream(new byte[0]));
    System.setOut(nowhere);
    System.setErr(nowhere);
  }
}
