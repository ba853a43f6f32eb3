package sample;

import java.util.function.IntSupplier;

/** Has code whose cost the tests know. Each public method is one case. */
public final class Costly {
  static Object kept;

  private Costly() {}

  /** Has 9 bytes of fields. */
  static class Parent {
    long wide;
    boolean narrow;
  }

  /** Adds 8 bytes of fields. */
  static final class Child extends Parent {
    Object reference;
    int number;
  }

  /** Throws from within its call of {@code this}, or after it. */
  static final class Refusing {
    Refusing(int mode) {
      this(mode == 0 ? fail() : 0, true);
      if (mode == 1) {
        fail();
      }
    }

    Refusing(int ignored, boolean alsoIgnored) {}
  }

  /** Executes 4 instructions, 3 for each of 11 comparisons, 6 for each of 10 rounds, and 2. */
  public static long loop() {
    long sum = 0;
    for (int i = 0; i < 10; i++) {
      sum += 3;
    }
    return sum;
  }

  public static void allocate() {
    int captured = kept == null ? 1 : 2;
    IntSupplier lambda = () -> captured;
    int[] numbers = new int[9];
    kept = new Object[] {new Child(), numbers.clone(), new long[2][3], new char[5], lambda};
  }

  public static synchronized void workNatively() throws InterruptedException {
    System.arraycopy(new int[9], 0, new int[9], 1, 7);
    synchronized (Costly.class) {
      Costly.class.wait(1);
    }
  }

  public static void catchAndGoOn() {
    try {
      passOn();
    } catch (IllegalStateException e) {
      loop();
    }
  }

  public static void recurse() {
    even(1000);
  }

  public static void loopOnAnotherThread() throws InterruptedException {
    Thread thread = new Thread(Costly::loop);
    thread.start();
    thread.join();
  }

  public static void constructThrice() {
    for (int mode = 2; mode > 0; mode--) {
      try {
        kept = new Refusing(mode);
      } catch (IllegalStateException e) {
        kept = new Refusing(2);
      }
    }
  }

  private static void passOn() {
    fail();
  }

  private static int fail() {
    throw new IllegalStateException();
  }

  private static boolean even(int number) {
    return number == 0 || odd(number - 1);
  }

  private static boolean odd(int number) {
    return number != 0 && even(number - 1);
  }
}
