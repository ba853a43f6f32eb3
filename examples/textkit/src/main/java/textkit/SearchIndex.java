package textkit;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;

/** An inverted index that ranks with BM25. */
public final class SearchIndex {
  private static final double SATURATION = 1.2;
  private static final double LENGTH_WEIGHT = 0.75;

  private final Map<String, Map<Integer, Integer>> counts = new TreeMap<>();
  private final List<Integer> lengths = new ArrayList<>();
  private double totalLength;

  /** Gives the document's number. */
  public int add(String text) {
    List<String> words = Tokenizer.words(text);
    int document = lengths.size();
    for (String word : words) {
      counts.computeIfAbsent(word, unused -> new HashMap<>()).merge(document, 1, Integer::sum);
    }
    lengths.add(words.size());
    totalLength += words.size();
    return document;
  }

  /** The documents that hold any of the words, best first. */
  public List<Integer> search(String query) {
    Map<Integer, Double> scores = new TreeMap<>();
    for (String word : Tokenizer.words(query)) {
      Map<Integer, Integer> found = counts.getOrDefault(word, Map.of());
      double rarity = rarity(found.size());
      found.forEach(
          (document, n) -> scores.merge(document, rarity * weight(document, n), Double::sum));
    }
    List<Integer> ranked = new ArrayList<>(scores.keySet());
    ranked.sort(Comparator.comparing(scores::get, Comparator.reverseOrder()));
    return ranked;
  }

  public CompletableFuture<List<Integer>> searchLater(String query) {
    return CompletableFuture.supplyAsync(() -> search(query));
  }

  /** The query with each word replaced by the nearest one in the index. */
  public String correct(String query) {
    return Tokenizer.words(query).stream()
        .map(word -> EditDistance.nearest(word, counts.keySet(), 2).orElse(word))
        .collect(Collectors.joining(" "));
  }

  public int vocabulary() {
    return counts.size();
  }

  private double rarity(int documents) {
    return Math.log(1 + (lengths.size() - documents + 0.5) / (documents + 0.5));
  }

  private double weight(int document, int count) {
    double length = lengths.get(document) * lengths.size() / totalLength;
    double damping = SATURATION * (1 - LENGTH_WEIGHT + LENGTH_WEIGHT * length);
    return count * (SATURATION + 1) / (count + damping);
  }
}
