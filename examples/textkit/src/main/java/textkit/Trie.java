package textkit;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A set of words that completes prefixes. */
public final class Trie {
  private final Map<Character, Trie> children = new TreeMap<>();
  private boolean endsWord;

  public void add(String word) {
    Trie node = this;
    for (char letter : word.toCharArray()) {
      node = node.children.computeIfAbsent(letter, unused -> new Trie());
    }
    node.endsWord = true;
  }

  public boolean contains(String word) {
    Trie node = find(word);
    return node != null && node.endsWord;
  }

  public List<String> completions(String prefix) {
    List<String> words = new ArrayList<>();
    Trie node = find(prefix);
    if (node != null) {
      node.collect(prefix, words);
    }
    return words;
  }

  private Trie find(String prefix) {
    Trie node = this;
    for (int i = 0; node != null && i < prefix.length(); i++) {
      node = node.children.get(prefix.charAt(i));
    }
    return node;
  }

  private void collect(String prefix, List<String> words) {
    if (endsWord) {
      words.add(prefix);
    }
    children.forEach((letter, child) -> child.collect(prefix + letter, words));
  }
}
