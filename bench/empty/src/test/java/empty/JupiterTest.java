package empty;

import org.junit.jupiter.api.Test;

class JupiterTest {
  @Test
  void empty() {
    Nothing.happens();
  }
}
