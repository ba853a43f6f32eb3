package dev.jmhmin.worker;

import dev.jmhmin.model.Json;
import dev.jmhmin.support.Console;
import java.io.BufferedReader;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.Function;

/**
 * Connects a worker JVM to jmhmin: each {@link Request} arrives as a line, and events leave as
 * JSON. {@code src/jvm/worker/mod.rs} is the other end.
 */
public final class Channel {
  /** Gives the version of all requests and events. It equals {@code PROTOCOL} at the other end. */
  private static final int PROTOCOL = 2;

  /**
   * Sets how much of an event goes on one line. A pipe takes 512 bytes in one piece, so nothing
   * that another thread or process prints can get into such a line.
   */
  private static final int PIECE_LENGTH = 480;

  private final OutputStream out = new FileOutputStream(FileDescriptor.out);
  private final BlockingQueue<String> requests = new LinkedBlockingQueue<>();

  /** Tells events from whatever the user's code, native code or the JVM prints. */
  private final String marker = "@jmhmin-" + Long.toHexString(new Random().nextLong());

  /** Opens the channel, and takes the standard streams away from the user's code. */
  public Channel() {
    InputStream in = System.in;
    Console.discard();
    Thread reader = new Thread(() -> read(in), "jmhmin-channel");
    reader.setDaemon(true);
    reader.start();
  }

  /** Tells jmhmin that the worker is ready. It comes before any event. */
  public void greet() {
    Object greeting = Json.object("ready", Json.object("protocol", PROTOCOL, "marker", marker));
    write(Collections.singletonList(line("@jmhmin " + Json.write(greeting))));
  }

  /**
   * Waits for the next request, and reads it. The JVM halts when jmhmin closes the channel, and
   * after it has told jmhmin of a request that does not fit the reader.
   */
  public <T> T next(Function<Request, T> reader) {
    while (true) {
      try {
        return Request.read(requests.take(), reader);
      } catch (InterruptedException e) {
        // The user's code interrupted this thread, which is no reason to stop.
      } catch (IllegalArgumentException e) {
        send("refused", "detail", e.getMessage());
        Runtime.getRuntime().halt(1);
      }
    }
  }

  public void send(String event, Object... keysAndValues) {
    write(lines(marker, Json.write(Json.object(event, Json.object(keysAndValues)))));
  }

  /** Cuts an event into lines. The last ends in a full stop, and each other in a plus sign. */
  static List<byte[]> lines(String marker, String json) {
    List<byte[]> lines = new ArrayList<>();
    for (int start = 0; start < json.length(); start += PIECE_LENGTH) {
      int end = Math.min(start + PIECE_LENGTH, json.length());
      lines.add(
          line(marker + " " + json.substring(start, end) + (end < json.length() ? "+" : ".")));
    }
    return lines;
  }

  private static byte[] line(String text) {
    // The first break ends any line that someone else has left open.
    return ("\n" + text + "\n").getBytes(StandardCharsets.US_ASCII);
  }

  private synchronized void write(List<byte[]> lines) {
    try {
      for (byte[] line : lines) {
        out.write(line);
      }
    } catch (IOException e) {
      Runtime.getRuntime().halt(1);
    }
  }

  private void read(InputStream in) {
    try (BufferedReader lines =
        new BufferedReader(new InputStreamReader(in, StandardCharsets.US_ASCII))) {
      for (String line = lines.readLine(); line != null; line = lines.readLine()) {
        requests.add(line);
      }
    } catch (IOException e) {
      // A broken input is treated like its end.
    } finally {
      // jmhmin is gone, perhaps killed outright, or can't be heard. No JVM may stay behind.
      Runtime.getRuntime().halt(0);
    }
  }
}
