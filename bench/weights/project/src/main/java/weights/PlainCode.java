package weights;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Has ordinary code that allocates next to nothing. It gives the time of one instruction. */
public final class PlainCode {
  private static final List<String> WORDS = new ArrayList<>();
  private static final Map<String, Integer> HASHED = new HashMap<>();
  private static final Map<String, Integer> SORTED = new TreeMap<>();
  private static final Matcher MATCHER = Pattern.compile("[a-m]+\\d").matcher("");
  private static final int[] NUMBERS = new Random(1).ints(200).toArray();
  private static final int[] SCRATCH = new int[NUMBERS.length];
  private static final StringBuilder TEXT = new StringBuilder();

  static {
    for (int number : NUMBERS) {
      WORDS.add(Integer.toString(number, 36));
      HASHED.put(WORDS.get(WORDS.size() - 1), number);
    }
    SORTED.putAll(HASHED);
  }

  private PlainCode() {}

  public static int lookUpByHash() {
    return lookUp(HASHED);
  }

  public static int lookUpInTree() {
    return lookUp(SORTED);
  }

  public static int match() {
    int found = 0;
    for (String word : WORDS) {
      found += MATCHER.reset(word).find() ? 1 : 0;
    }
    return found;
  }

  public static int sort() {
    for (int i = 0; i < NUMBERS.length; i++) {
      SCRATCH[i] = NUMBERS[i];
    }
    Arrays.sort(SCRATCH);
    return SCRATCH[0];
  }

  public static int transformText() {
    TEXT.setLength(0);
    for (String word : WORDS) {
      for (int i = 0; i < word.length(); i++) {
        TEXT.append(Character.toUpperCase(word.charAt(i)));
      }
    }
    return TEXT.length() + Collections.frequency(WORDS, "absent");
  }

  private static int lookUp(Map<String, Integer> map) {
    int sum = 0;
    for (String word : WORDS) {
      sum += map.get(word);
    }
    return sum;
  }
}
