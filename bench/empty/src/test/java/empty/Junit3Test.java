package empty;

import junit.framework.TestCase;

public class Junit3Test extends TestCase {
  public void testEmpty() {
    Nothing.happens();
  }
}
