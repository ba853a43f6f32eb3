package weights;

import org.junit.jupiter.api.Test;

/** Calls each method that the benchmark counts and times. */
class WeightsTest {
  static volatile int result;

  @Test
  void plainLookUpByHash() {
    result = PlainCode.lookUpByHash();
  }

  @Test
  void plainLookUpInTree() {
    result = PlainCode.lookUpInTree();
  }

  @Test
  void plainMatch() {
    result = PlainCode.match();
  }

  @Test
  void plainSort() {
    result = PlainCode.sort();
  }

  @Test
  void plainTransformText() {
    result = PlainCode.transformText();
  }

  @Test
  void allocate() {
    NativeCode.allocate();
  }

  @Test
  void copy() {
    NativeCode.copy();
  }

  @Test
  void fillInStackTraces() {
    NativeCode.fillInStackTraces(30);
  }

  @Test
  void callIo() throws Exception {
    NativeCode.callIo();
  }

  @Test
  void lock() {
    NativeCode.lock();
  }

  @Test
  void waitInTurns() throws Exception {
    NativeCode.waitInTurns();
  }

  @Test
  void startThreads() throws Exception {
    NativeCode.startThreads();
  }

  @Test
  void callNativeCode() {
    NativeCode.callNativeCode();
  }
}
