package dev.jmhmin.instrument;

import org.objectweb.asm.tree.MethodNode;

/** Names the code that is not counted, since its counts would differ from one run to the next. */
final class UncountedCode {
  private static final String[] LEFT_ALONE = {
    "dev/jmhmin/",
    // The engines never run below production code, and instrumenting them takes a second.
    "org/junit/platform/",
    "org/junit/jupiter/engine/",
    "org/junit/vintage/",
    // These only make mocks and look them up, and instrumenting them takes longer still.
    "net/bytebuddy/",
    "org/mockito/internal/util/concurrent/",
    // The JIT compiler replaces the methods of these with a few instructions.
    "jdk/internal/misc/Unsafe",
    "jdk/internal/misc/ScopedMemoryAccess",
    "sun/misc/Unsafe",
    "java/lang/invoke/VarHandle",
    // These run while a thread changes its identity.
    "java/lang/VirtualThread",
    "jdk/internal/vm/"
  };

  private UncountedCode() {}

  /** Tells whether the class with this internal name gets no probes at all. */
  static boolean isLeftAlone(String name) {
    for (String prefix : LEFT_ALONE) {
      if (name.startsWith(prefix)) {
        return true;
      }
    }
    return name.equals("java/lang/Object")
        || name.startsWith("java/lang/invoke/") && name.endsWith("$Holder");
  }

  /** Tells whether a method, with all that it calls, does work that depends on what ran earlier. */
  static boolean pausesCounting(String owner, MethodNode method) {
    switch (method.name) {
      case "<clinit>":
      case "expungeStaleEntries":
        return true;
      case "loadClass":
        return method.desc.startsWith("(Ljava/lang/String;");
      default:
        break;
    }
    switch (owner) {
      case "java/lang/invoke/MethodHandleNatives":
      case "java/lang/invoke/InvokerBytecodeGenerator":
      case "java/lang/ThreadLocal$ThreadLocalMap":
      case "java/lang/ref/ReferenceQueue":
      case "java/lang/ref/SoftReference":
      case "sun/instrument/InstrumentationImpl":
        return true;
      // Once a class is mocked, each call of any of its objects asks these whether it is a mock.
      case "org/mockito/internal/creation/bytebuddy/MockMethodAdvice":
        return method.name.startsWith("is");
      case "org/mockito/internal/creation/bytebuddy/inject/MockMethodDispatcher":
        return true;
      case "java/lang/ClassLoader":
        return method.name.equals("findNative") || method.name.equals("checkPackageAccess");
      default:
        return false;
    }
  }

  /**
   * Tells whether the quick JIT compiler replaces a method, and with it any probe, at some time.
   */
  static boolean isIntrinsic(String owner, MethodNode method) {
    switch (owner) {
      case "java/lang/Math":
        return method.desc.endsWith(")D") && !method.name.equals("random")
            || method.name.equals("fma");
      case "java/lang/StrictMath":
        return method.name.equals("sqrt");
      case "java/lang/Float":
        return method.name.equals("float16ToFloat") || method.name.equals("floatToFloat16");
      case "java/lang/StringUTF16":
        return method.name.equals("getChar") || method.name.equals("putChar");
      case "jdk/internal/util/Preconditions":
        return method.name.equals("checkIndex");
      case "java/lang/Thread":
        return method.name.equals("onSpinWait");
      case "java/lang/ref/Reference":
        return method.name.equals("get");
      case "java/util/zip/CRC32C":
        return method.name.equals("updateBytes") || method.name.equals("updateDirectByteBuffer");
      default:
        return false;
    }
  }
}
