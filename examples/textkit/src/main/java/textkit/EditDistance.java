package textkit;

import java.util.Collection;
import java.util.Comparator;
import java.util.Optional;

/** Levenshtein distance. */
public final class EditDistance {
  private EditDistance() {}

  public static int between(String a, String b) {
    int[] row = new int[b.length() + 1];
    for (int j = 0; j < row.length; j++) {
      row[j] = j;
    }
    for (int i = 1; i <= a.length(); i++) {
      int diagonal = row[0]++;
      for (int j = 1; j < row.length; j++) {
        int replace = diagonal + (a.charAt(i - 1) == b.charAt(j - 1) ? 0 : 1);
        diagonal = row[j];
        row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
      }
    }
    return row[b.length()];
  }

  public static Optional<String> nearest(String word, Collection<String> known, int limit) {
    return known.stream()
        .filter(other -> between(word, other) <= limit)
        .min(Comparator.comparingInt(other -> between(word, other)));
  }
}
