package empty;

import org.openjdk.jmh.annotations.Benchmark;

public class HandWritten {
  @Benchmark
  public void empty() {
    Nothing.happens();
  }
}
