package textkit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class SearchIndexTest {
  private static SearchIndex index;

  @BeforeAll
  static void indexTheLibrary() {
    index = new SearchIndex();
    index.add("Rivers carry silt to the sea");
    index.add("The river, and the town by the river");
    index.add("A long history of towns, ports, roads and the sea");
  }

  @Test
  void numbersDocumentsInOrder() {
    SearchIndex fresh = new SearchIndex();
    assertEquals(List.of(0, 1), List.of(fresh.add("first page"), fresh.add("second page")));
  }

  @Test
  void ranksFrequentWordsHigher() {
    assertEquals(List.of(1, 0), index.search("river"));
  }

  @Test
  void ranksShortDocumentsHigher() {
    assertEquals(List.of(0, 2), index.search("sea"));
  }

  @Test
  void findsNothingForUnknownWords() {
    assertEquals(List.of(), index.search("desert"));
  }

  @Test
  void correctsSpelling() {
    assertEquals("river town", index.correct("rivver towm"));
  }

  @Test
  void searchesInTheBackground() {
    assertEquals(List.of(2), index.searchLater("history").join());
  }
}
