package textkit;

import java.util.ArrayList;
import java.util.List;

/** Finds patterns in text. */
public final class Matches {
  private Matches() {}

  /** Every place where the pattern starts, by Knuth, Morris and Pratt's method. */
  public static List<Integer> of(String pattern, String text) {
    if (pattern.isEmpty()) {
      throw new IllegalArgumentException("The pattern is empty");
    }
    int[] borders = borders(pattern);
    List<Integer> starts = new ArrayList<>();
    for (int i = 0, matched = 0; i < text.length(); i++) {
      matched = advance(pattern, borders, matched, text.charAt(i));
      if (matched == pattern.length()) {
        starts.add(i + 1 - matched);
        matched = borders[matched - 1];
      }
    }
    return starts;
  }

  /** Whether all of the text fits a pattern with the wildcards * and ?. */
  public static boolean glob(String pattern, String text) {
    boolean[] fits = new boolean[text.length() + 1];
    fits[0] = true;
    for (char wanted : pattern.toCharArray()) {
      boolean[] next = new boolean[fits.length];
      for (int i = 0; i < next.length; i++) {
        next[i] =
            wanted == '*'
                ? fits[i] || i > 0 && next[i - 1]
                : i > 0 && fits[i - 1] && (wanted == '?' || wanted == text.charAt(i - 1));
      }
      fits = next;
    }
    return fits[text.length()];
  }

  private static int[] borders(String pattern) {
    int[] borders = new int[pattern.length()];
    for (int i = 1; i < borders.length; i++) {
      borders[i] = advance(pattern, borders, borders[i - 1], pattern.charAt(i));
    }
    return borders;
  }

  private static int advance(String pattern, int[] borders, int matched, char next) {
    while (matched > 0 && pattern.charAt(matched) != next) {
      matched = borders[matched - 1];
    }
    return pattern.charAt(matched) == next ? matched + 1 : 0;
  }
}
