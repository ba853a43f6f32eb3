package textkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;

class TrieTest {
  private final Trie trie = new Trie();

  @Test
  void startsEmpty() {
    assertFalse(trie.contains(""));
  }

  @Nested
  class WithWords {

    @BeforeEach
    void fill() {
      List.of("tea", "team", "ten", "inn").forEach(trie::add);
    }

    @Test
    void holdsWholeWords() {
      assertTrue(trie.contains("team"));
    }

    @Test
    void holdsNoPrefixes() {
      assertFalse(trie.contains("te"));
    }

    @Test
    void completesInOrder() {
      assertEquals(List.of("tea", "team", "ten"), trie.completions("te"));
    }

    @Test
    void completesNothingUnknown() {
      assertEquals(List.of(), trie.completions("x"));
    }
  }
}
