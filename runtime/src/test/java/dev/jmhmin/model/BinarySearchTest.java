package dev.jmhmin.model;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class BinarySearchTest {
  @Test
  void namesEachPlatformThatIsBuilt() throws IOException {
    assertEquals("linux-x86_64", BinarySearch.classifier("Linux", "amd64"));
    assertEquals("linux-aarch_64", BinarySearch.classifier("Linux", "aarch64"));
    assertEquals("osx-x86_64", BinarySearch.classifier("Mac OS X", "x86_64"));
    assertEquals("osx-aarch_64", BinarySearch.classifier("Mac OS X", "aarch64"));
    assertEquals("windows-x86_64", BinarySearch.classifier("Windows Server 2022", "amd64"));
  }

  @Test
  void refusesAnyOtherByName() {
    IOException refusal =
        assertThrows(IOException.class, () -> BinarySearch.classifier("FreeBSD", "amd64"));
    assertEquals("jmhmin has no ready binary for FreeBSD on amd64.", refusal.getMessage());
    assertThrows(IOException.class, () -> BinarySearch.classifier("Linux", "s390x"));
  }
}
