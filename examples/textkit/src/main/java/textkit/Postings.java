package textkit;

import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.stream.IntStream;

/** Sorted lists of document numbers. */
public final class Postings {
  private Postings() {}

  public static int[] intersect(int[] a, int[] b) {
    int[] both = new int[Math.min(a.length, b.length)];
    int size = 0;
    for (int i = 0, j = 0; i < a.length && j < b.length; ) {
      if (a[i] < b[j]) {
        i++;
      } else if (a[i] > b[j]) {
        j++;
      } else {
        both[size++] = a[i++];
        j++;
      }
    }
    return Arrays.copyOf(both, size);
  }

  /** The gaps between the numbers, seven bits to a byte. */
  public static byte[] pack(int[] documents) {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    int previous = 0;
    for (int document : documents) {
      writeGap(document - previous, bytes);
      previous = document;
    }
    return bytes.toByteArray();
  }

  public static int[] unpack(byte[] bytes) {
    IntStream.Builder documents = IntStream.builder();
    int document = 0;
    int shift = 0;
    for (byte part : bytes) {
      document += (part & 0x7f) << shift;
      shift = part < 0 ? shift + 7 : 0;
      if (part >= 0) {
        documents.add(document);
      }
    }
    return documents.build().toArray();
  }

  private static void writeGap(int gap, ByteArrayOutputStream bytes) {
    for (; gap > 0x7f; gap >>>= 7) {
      bytes.write(gap | 0x80);
    }
    bytes.write(gap);
  }
}
