package textkit;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import java.util.Random;
import org.junit.jupiter.api.Test;

class PostingsTest {
  @Test
  void intersects() {
    assertArrayEquals(
        new int[] {3, 9}, Postings.intersect(new int[] {1, 3, 9}, new int[] {2, 3, 4, 9}));
  }

  @Test
  void intersectsWithNothing() {
    assertArrayEquals(new int[0], Postings.intersect(new int[] {1}, new int[0]));
  }

  @Test
  void packsSmallGapsIntoSingleBytes() {
    assertArrayEquals(new byte[] {5, 1, 100}, Postings.pack(new int[] {5, 6, 106}));
  }

  @Test
  void unpacksLargeGaps() {
    assertArrayEquals(new int[] {300}, Postings.unpack(new byte[] {(byte) 0xac, 2}));
  }

  @Test
  void survivesARoundTrip() {
    int[] documents = new Random(1).ints(2000, 0, 5_000_000).sorted().toArray();
    assertArrayEquals(documents, Postings.unpack(Postings.pack(documents)));
  }
}
