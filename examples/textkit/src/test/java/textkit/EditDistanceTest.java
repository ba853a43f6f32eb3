package textkit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EditDistanceTest {
  @ParameterizedTest
  @CsvSource({"kitten, sitting, 3", "flaw, lawn, 2", "same, same, 0", "'', abc, 3"})
  void countsEdits(String a, String b, int edits) {
    assertEquals(edits, EditDistance.between(a, b));
  }

  @Test
  void isSymmetricForLongTexts() {
    String a = "abcde".repeat(40);
    String b = "badce".repeat(35);
    assertEquals(EditDistance.between(a, b), EditDistance.between(b, a));
  }

  @Test
  void suggestsTheNearestWord() {
    assertEquals(Optional.of("horse"), EditDistance.nearest("horze", List.of("house", "horse"), 2));
  }

  @Test
  void suggestsNothingFarAway() {
    assertEquals(Optional.empty(), EditDistance.nearest("zebra", List.of("house"), 2));
  }
}
