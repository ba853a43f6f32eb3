package textkit;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MatchesTest {
  @Test
  void findsOverlappingMatches() {
    assertEquals(List.of(0, 2, 4), Matches.of("aba", "abababa"));
  }

  @Test
  void findsNothingThatIsAbsent() {
    assertEquals(List.of(), Matches.of("abc", "ababab"));
  }

  @Test
  void survivesNearMisses() {
    assertEquals(List.of(4950), Matches.of("a".repeat(50) + "b", "a".repeat(5000) + "b"));
  }

  @Test
  void refusesAnEmptyPattern() {
    assertThrows(IllegalArgumentException.class, () -> Matches.of("", "text"));
  }

  @ParameterizedTest
  @ValueSource(strings = {"*", "re*.txt", "?eport.*"})
  void fitsWildcards(String pattern) {
    assertTrue(Matches.glob(pattern, "report.txt"));
  }

  @Test
  void fitsOnlyWholeTexts() {
    assertFalse(Matches.glob("re?", "report"));
  }
}
