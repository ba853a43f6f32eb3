package textkit;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.List;
import org.junit.jupiter.api.Disabled;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TokenizerTest {
  @Test
  void splitsOnPunctuation() {
    assertEquals(List.of("red", "green", "blue"), Tokenizer.words("red, green; blue!"));
  }

  @Test
  void dropsStopWords() {
    assertEquals(List.of("tale", "two", "city"), Tokenizer.words("A Tale of Two Cities"));
  }

  @Test
  void findsNothingInBlankText() {
    assertEquals(List.of(), Tokenizer.words("  "));
  }

  @Test
  void foldsAccentsAndCase() {
    assertEquals("creme brulee", Tokenizer.fold("Crème Brûlée"));
  }

  @ParameterizedTest
  @CsvSource({"cats, cat", "ponies, pony", "glass, glass", "gas, gas"})
  void findsTheSingular(String word, String singular) {
    assertEquals(singular, Tokenizer.singular(word));
  }

  @Test
  @Disabled("Irregular plurals need a dictionary")
  void knowsMice() {
    assertEquals("mouse", Tokenizer.singular("mice"));
  }
}
