package sample;

import java.io.File;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.regex.Pattern;

/**
 * Holds the production code that the tests instrument. The comments number each method's
 * instructions, and a bar divides its basic blocks.
 */
public final class Production {
  private Production() {}

  /** Has loops, branches and calls. */
  public static final class Arithmetic {
    // 0 iload, 1 iload, 2 iadd, 3 ireturn
    public static int add(int a, int b) {
      return a + b;
    }

    // 0 iload, 1 iload, 2 idiv, 3 ireturn
    public static int divide(int a, int b) {
      return a / b;
    }

    // 0-3 two stores | 4-6 the condition | 7-10 the addition, 11 iinc, 12 goto | 13-14 the return
    public static int sumBelow(int n) {
      int sum = 0;
      for (int i = 0; i < n; i++) {
        sum += i;
      }
      return sum;
    }

    // 0 iload, 1 ifge | 2 iload, 3 ineg, 4 ireturn | 5 iload, 6 ireturn
    public static int abs(int x) {
      if (x < 0) {
        return -x;
      }
      return x;
    }

    // 0 aload, 1 ifnonnull | 2 iconst, 3 ireturn | 4 iconst, 5 ireturn
    public static boolean isNull(Object value) {
      if (value == null) {
        return true;
      }
      return false;
    }

    // 0 iload, 1 switch | 2-3 return 10 | 4-5 return 20 | 6-7 return 30
    public static int price(int kind) {
      switch (kind) {
        case 1:
        case 2:
          return 10;
        case 70:
          return 20;
        default:
          return 30;
      }
    }

    public static int distance(int a, int b) {
      return abs(add(a, -b));
    }

    public static int recover() {
      try {
        return divide(1, 0);
      } catch (ArithmeticException e) {
        return add(1, 1);
      }
    }

    public static int countDown(int n) {
      return n == 0 ? 0 : countDown(n - 1);
    }

    public static void mixed(long whole, float fraction, String text) {}
  }

  /**
   * Has tight loops. The twin {@code calling} differs only in a call that makes its loops get
   * ordinary probes.
   */
  public static final class Loops {
    public static long tight(int[] values, int wanted) {
      long sum = 0;
      outer:
      for (int round = 0; round < 3; round++) {
        try {
          for (int i = 0; i <= wanted; i++) {
            int value = Math.abs(values[i]);
            if (value == 7) {
              return -1;
            } else if (value == 6 || value == 5 && round > 0) {
              continue outer;
            } else if (value == 4) {
              break outer;
            }
            switch (value) {
              case 1:
                sum += 10 / (round - 2);
                break;
              case 2:
                continue outer;
              default:
                sum += value;
            }
          }
        } catch (ArithmeticException e) {
          sum = Math.abs(round);
        }
      }
      return sum;
    }

    public static long calling(int[] values, int wanted) {
      long sum = 0;
      outer:
      for (int round = 0; round < 3; round++) {
        try {
          for (int i = 0; i <= wanted; i++) {
            int value = StrictMath.abs(values[i]);
            if (value == 7) {
              return -1;
            } else if (value == 6 || value == 5 && round > 0) {
              continue outer;
            } else if (value == 4) {
              break outer;
            }
            switch (value) {
              case 1:
                sum += 10 / (round - 2);
                break;
              case 2:
                continue outer;
              default:
                sum += value;
            }
          }
        } catch (ArithmeticException e) {
          sum = StrictMath.abs(round);
        }
      }
      return sum;
    }

    public static void loopAndThen(int passes, Runnable next) {
      int left = passes;
      while (left > 0) {
        left--;
      }
      next.run();
    }
  }

  /** Has a constructor that can throw. */
  public static class Parent {
    Parent(int divisor) {
      Arithmetic.divide(1, divisor);
    }
  }

  /** Has a constructor that delegates to another of the project's. */
  public static final class Child extends Parent {
    Child(int divisor) {
      super(divisor);
      Arithmetic.abs(divisor);
    }

    public static void build(int divisor) {
      try {
        new Child(divisor);
      } catch (ArithmeticException e) {
        Arithmetic.add(0, 0);
      }
    }
  }

  /** Has a constructor that delegates to the JDK's, which can throw. */
  public static final class Sized extends ArrayList<String> {
    private static final long serialVersionUID = 1L;

    Sized(int capacity) {
      super(capacity);
      Arithmetic.abs(capacity);
    }

    public static void build(int capacity) {
      try {
        new Sized(capacity);
      } catch (IllegalArgumentException e) {
        Arithmetic.add(0, 0);
      }
    }
  }

  /** Has static state that production code built. */
  public static final class Constants {
    static final int TOTAL = Arithmetic.sumBelow(4);
  }

  /** Reads another class's static state, and calls none of its methods. */
  public static final class Reader {
    public static int total() {
      return Constants.TOTAL;
    }
  }

  /** Locks, sleeps and waits. */
  public static final class Blocking {
    interface Sleeper {
      void sleep(long millis) throws InterruptedException;
    }

    public static synchronized void lockTwice() {
      synchronized (Blocking.class) {
        Arithmetic.add(0, 0);
      }
    }

    public static void sleep() throws InterruptedException {
      Thread.sleep(1);
    }

    public static void sleepByReference() throws InterruptedException {
      Sleeper sleeper = Thread::sleep;
      sleeper.sleep(1);
    }

    public static synchronized void await() throws InterruptedException {
      Blocking.class.wait(1);
    }
  }

  /** Does things that only probes inside the JDK can see. */
  public static final class Effects {
    public static void write(File file) throws IOException {
      try (OutputStream out = new FileOutputStream(file)) {
        out.write(1);
      }
    }

    public static void read(File file) throws IOException {
      try (InputStream in = new FileInputStream(file)) {
        in.read();
      }
    }

    public static void addOnAnotherThread() throws InterruptedException {
      Thread thread = new Thread(() -> Arithmetic.add(1, 2));
      thread.start();
      thread.join();
    }

    public static void compileTwoPatterns() {
      Pattern.compile("a");
      Pattern.compile("b");
    }
  }
}
