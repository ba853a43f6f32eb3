package dev.jmhmin.inputs;

import static java.util.Arrays.asList;
import static java.util.Collections.singletonList;
import static java.util.Collections.singletonMap;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.StringReader;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;

class WayTest {
  @Test
  void aTextKeepsItsSyntax() {
    Object[][] table = {
      {Way.WHOLE, "ab", "abab"},
      {Way.DISTINCT_WHOLE, "a=1&b=2", "a=1&b=2&aaab=1&baab=2"},
      {Way.INSIDE, "```\ncode\n```", "```\ncode\ncode\n```"},
      {Way.INSIDE, "[1,2]", "[1,2,1,2]"},
      {Way.INSIDE, "<?xml?><a><b/></a>", "<?xml?><a><b/><b/></a>"},
      {Way.INSIDE, "hello", "hellello"},
      {Way.DISTINCT_INSIDE, "{\"a\":true}", "{\"a\":true,\"aaab\":true}"},
      {Way.DISTINCT_INSIDE, "<p><i>a</i></p>", "<p><i>a</i><i>aaab</i></p>"},
      {Way.MIDDLE_CHARACTER, "a\ud83d\ude00b", "a\ud83d\ude00\ud83d\ude00b"},
      {Way.EACH_CHARACTER, "a, b", "aa,  bb"},
      {Way.NESTED, "{\"a\":1}", "{\"a\":{\"a\":1}}"},
      {Way.NESTED, "<body><div>a</div>", "<body><div><div>a</div></div>"},
      {Way.NESTED, "> quote", "> > quote"},
    };
    for (Object[] row : table) {
      assertEquals(row[2], ((Way) row[0]).grow(row[1], 2), row[0].toString());
    }
  }

  @Test
  void noTextMakesAWayThrowOrShrinksIt() {
    Random random = new Random(0);
    String[] pieces = "< > </ a <a> </a> [ ] { } ( ) \" ' \\ : , \n \t \ud83d\ude00 &b;".split(" ");
    for (int round = 0; round < 3000; round++) {
      StringBuilder text = new StringBuilder();
      for (int count = random.nextInt(7); count > 0; count--) {
        text.append(pieces[random.nextInt(pieces.length)]);
      }
      for (Way way : Way.values()) {
        String grown = (String) way.grow(text.toString(), 3);
        assertEquals(way.suits(text.toString()), grown.length() > text.length(), way + " " + text);
      }
    }
  }

  @Test
  void elementsAreDistinctAndSortedNumbersStaySorted() {
    assertArrayEquals(new int[] {1, 5, 6, 10}, (int[]) Way.ELEMENTS.grow(new int[] {1, 5}, 2));
    List<?> words = (List<?>) Way.ELEMENTS.grow(asList("a", "b"), 4096);
    assertEquals(8192, new HashSet<>(words).size());
    assertEquals("{k=1, kaab=2}", Way.ANY.grow(singletonMap("k", 1), 2).toString());
    TreeSet<Integer> descending = new TreeSet<>(Collections.reverseOrder());
    descending.add(1);
    assertEquals("[3, 2, 1]", Way.ELEMENTS.grow(descending, 3).toString());
    assertEquals("[aa, 1]", Way.EACH_ELEMENT.grow(asList("a", 1), 2).toString());
    assertEquals("[1, [1, [2]]]", Way.NESTED.grow(asList(1, singletonList(2)), 2).toString());
  }

  @Test
  void aRepeatedCallGetsDistinctTextsInsideItsCollectionsToo() {
    assertEquals(asList("xaab", 1), Copies.distinct(asList("x", 1), 1));
    assertArrayEquals(new String[] {"xaac"}, (String[]) Copies.distinct(new String[] {"x"}, 2));
    assertEquals(3, Copies.distinct(1, 2));
    int[] numbers = {1};
    assertSame(numbers, Copies.distinct(numbers, 1));
  }

  @Test
  void aShuffleIsTheSameEachTime() {
    Object shuffled = Way.SHUFFLED_ELEMENTS.grow(asList(1, 2), 16);
    assertEquals(shuffled, Way.SHUFFLED_ELEMENTS.grow(asList(1, 2), 16));
    assertNotEquals(shuffled, Way.ELEMENTS.grow(asList(1, 2), 16));
  }

  @Test
  void streamsAndNumbersKeepTheirKind() {
    Object reader = Way.WHOLE.grow(new BufferedReader(new StringReader("ab")), 2);
    assertEquals("abab", TextHolders.read(assertInstanceOf(BufferedReader.class, reader)));
    Object bytes = Way.WHOLE.grow(new ByteArrayInputStream(new byte[] {-1}), 2);
    assertEquals("\u00ff\u00ff", TextHolders.read(bytes));
    assertEquals(12L, Way.NUMBER.grow(3L, 4));
    assertFalse(Way.NUMBER.suits(-1) || Way.ANY.suits(null) || Way.ANY.suits(new int[0]));
    Object other = new Object();
    assertSame(other, Way.ANY.grow(other, 4));
  }

  @Test
  void aValueThatWouldBeTooLargeIsRefused() {
    for (Object value : new Object[] {new char[2000], new int[2000], 2000}) {
      assertThrows(Way.TooLarge.class, () -> Way.ANY.grow(value, 4096));
    }
  }
}
