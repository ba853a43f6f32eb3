package dev.jmhmin.recorder;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;

/**
 * Records which segments of code ran, and which branches were taken.
 *
 * <p>A segment is a run of instructions on one line that no jump enters or leaves midway. Each
 * method has a flag for each of its segments, and then one for each of its branches. In {@link
 * RunRecord#touched} the flags are numbered after the symbols.
 */
public final class CoverageRecorder {
  /**
   * Stands for one outcome of a comparison, as do the next two bits. Each jump is taken on some of
   * them.
   */
  public static final int LESS = 1;

  public static final int EQUAL = 2;
  public static final int GREATER = 4;

  private static final int METHODS = Integer.getInteger("jmhmin.methods");
  private static final boolean[][] FLAGS = new boolean[METHODS][];
  private static final int[][] BOUNDS = new int[METHODS][];
  private static final int[] FIRST_FLAG = new int[METHODS];

  private static int nextFlag = Integer.getInteger("jmhmin.symbols");
  private static int switches;
  private static volatile int[][] switchTables = new int[16][];

  private CoverageRecorder() {}

  /**
   * Declares a method's flags. The bounds are the instructions at which its segments start, and
   * then the number of its instructions. Returns false if another class of the same name has
   * already declared that method differently.
   */
  public static synchronized boolean register(int method, int[] bounds, int flags) {
    if (FLAGS[method] == null) {
      BOUNDS[method] = bounds;
      FIRST_FLAG[method] = nextFlag;
      FLAGS[method] = new boolean[flags];
      nextFlag += flags;
    }
    return Arrays.equals(bounds, BOUNDS[method]) && FLAGS[method].length == flags;
  }

  /** Returns the number of a new flag that belongs to no method. */
  static synchronized int newFlag() {
    return nextFlag++;
  }

  /**
   * Declares a switch, and returns its number. The table has the sorted keys, then their flags, and
   * then the flag of the default.
   */
  public static synchronized int registerSwitch(int[] table) {
    int[][] all =
        switches < switchTables.length ? switchTables : Arrays.copyOf(switchTables, 2 * switches);
    all[switches] = table;
    switchTables = all;
    return switches++;
  }

  /** Records that a segment starts. A probe calls this. */
  public static void reach(int method, int flag) {
    Recorder.set(FLAGS[method], flag);
  }

  /** Sets the flags whose bits are set, where bit 0 stands for the first. A probe calls this. */
  public static void reachAll(int method, int firstFlag, long bits) {
    boolean[] flags = FLAGS[method];
    for (long left = bits; left != 0; left &= left - 1) {
      Recorder.set(flags, firstFlag + Long.numberOfTrailingZeros(left));
    }
  }

  /**
   * Records the branch that a jump on two numbers takes. The given flag stands for falling through,
   * and the next one for jumping. A probe calls this.
   */
  public static void compare(int a, int b, int jumpsOn, int method, int flag) {
    int outcome = a < b ? LESS : a == b ? EQUAL : GREATER;
    reach(method, (outcome & jumpsOn) == 0 ? flag : flag + 1);
  }

  /** Records the branch that a jump on two references takes. A probe calls this. */
  public static void compare(Object a, Object b, int jumpsOn, int method, int flag) {
    compare(a == b ? 0 : 1, 0, jumpsOn, method, flag);
  }

  /** Records the branch that a switch takes. A probe calls this. */
  public static void choose(int key, int method, int table) {
    int[] entries = switchTables[table];
    int keys = entries.length / 2;
    int found = Arrays.binarySearch(entries, 0, keys, key);
    reach(method, entries[keys + (found < 0 ? keys : found)]);
  }

  /**
   * Lists each method that ran as its number, the start and end of each range of instructions that
   * ran, and the branches that were taken.
   */
  public static synchronized List<Object> describe(BitSet touched) {
    List<Object> methods = new ArrayList<>();
    for (int m = touched.nextSetBit(0); m >= 0 && m < METHODS; m = touched.nextSetBit(m + 1)) {
      List<Integer> ran = new ArrayList<>();
      List<Integer> branches = new ArrayList<>();
      for (int flag = 0; FLAGS[m] != null && flag < FLAGS[m].length; flag++) {
        int segments = BOUNDS[m].length - 1;
        if (!touched.get(FIRST_FLAG[m] + flag)) {
          continue;
        } else if (flag >= segments) {
          branches.add(flag - segments);
        } else if (flag > 0 && touched.get(FIRST_FLAG[m] + flag - 1)) {
          ran.set(ran.size() - 1, BOUNDS[m][flag + 1]);
        } else {
          ran.addAll(Arrays.asList(BOUNDS[m][flag], BOUNDS[m][flag + 1]));
        }
      }
      methods.add(Arrays.asList(m, ran, branches));
    }
    return methods;
  }

  /** Moves a method's flags into the set, and clears them. */
  static void drain(int method, BitSet touched) {
    boolean[] flags = FLAGS[method];
    for (int flag = 0; flags != null && flag < flags.length; flag++) {
      if (flags[flag]) {
        flags[flag] = false;
        touched.set(FIRST_FLAG[method] + flag);
      }
    }
  }
}
