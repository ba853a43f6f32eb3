package weights;

import java.io.File;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.util.zip.Adler32;

/** Has a method for each kind of native work, which does that work {@link #TIMES} times. */
public final class NativeCode {
  /** The benchmark's table has this number too. */
  public static final int TIMES = 100;

  private static final char[] FROM = new char[1000];
  private static final char[] TO = new char[1000];
  private static final byte[] BYTES = new byte[16];
  private static final Object LOCK = new Object();
  private static final Object TURNS = new Object();
  private static final RandomAccessFile FILE = temporaryFile();

  private static volatile Object kept;
  private static boolean isPartnersTurn;

  private NativeCode() {}

  /** Allocates 128 bytes each time. */
  public static void allocate() {
    for (int i = 0; i < TIMES; i++) {
      kept = new byte[112];
    }
  }

  /** Copies 1000 elements each time. */
  public static void copy() {
    for (int i = 0; i < TIMES; i++) {
      System.arraycopy(FROM, 0, TO, 0, FROM.length);
    }
  }

  /** Fills in stack traces from below this many further frames. */
  public static void fillInStackTraces(int depth) {
    if (depth > 0) {
      fillInStackTraces(depth - 1);
      return;
    }
    for (int i = 0; i < TIMES; i++) {
      kept = new IllegalStateException();
    }
  }

  public static void callIo() throws IOException {
    for (int i = 0; i < TIMES / 2; i++) {
      FILE.seek(0);
      FILE.write(BYTES);
    }
  }

  public static void lock() {
    for (int i = 0; i < TIMES; i++) {
      synchronized (LOCK) {
        TO[i]++;
      }
      // This keeps the JIT compiler from joining the locks into one.
      kept = LOCK;
    }
  }

  /** Has two threads hand a monitor to each other, so that one of them waits each time. */
  public static void waitInTurns() throws InterruptedException {
    Thread partner = new Thread(() -> takeTurns(true));
    partner.start();
    takeTurns(false);
    partner.join();
  }

  public static void startThreads() throws InterruptedException {
    for (int i = 0; i < TIMES; i++) {
      Thread thread = new Thread();
      thread.start();
      thread.join();
    }
  }

  public static void callNativeCode() {
    Adler32 checksum = new Adler32();
    for (int i = 0; i < TIMES; i++) {
      checksum.update(i);
    }
    kept = checksum;
  }

  private static void takeTurns(boolean isPartner) {
    synchronized (TURNS) {
      try {
        for (int i = 0; i < TIMES / 2; i++) {
          while (isPartnersTurn != isPartner) {
            TURNS.wait();
          }
          isPartnersTurn = !isPartner;
          TURNS.notifyAll();
        }
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
      }
    }
  }

  private static RandomAccessFile temporaryFile() {
    try {
      File file = File.createTempFile("weights", null);
      file.deleteOnExit();
      return new RandomAccessFile(file, "rw");
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
