package empty;

import org.junit.Rule;
import org.junit.Test;
import org.junit.rules.Timeout;

public class Junit4Test {
  @Rule public final Timeout limit = Timeout.seconds(10);

  @Test
  public void emptyWithTimeOutRule() {
    Nothing.happens();
  }
}
