package dev.jmhmin.instrument;

import dev.jmhmin.cost.NativeWork;
import java.util.Set;
import org.objectweb.asm.tree.MethodInsnNode;

/** Recognises the calls whose work is done outside bytecode. */
final class NativeCalls {
  private NativeCalls() {}

  /**
   * Returns the kind of work that a call does, or null if it is cheap or has probes of its own.
   * Native methods are nearly all private, so it is enough to know those of the calling class.
   */
  static NativeWork work(MethodInsnNode call, String caller, Set<String> nativesOfCaller) {
    if (isWait(call, caller)) {
      return NativeWork.WAITS;
    }
    if (!call.owner.equals(caller) || !nativesOfCaller.contains(call.name.concat(call.desc))) {
      return null;
    }
    switch (call.name) {
      case "fillInStackTrace":
      case "initStackTraceElements":
      case "callStackWalk":
      case "dumpThreads":
        return NativeWork.STACK_TRACES;
      case "start0":
        return NativeWork.THREAD_STARTS;
      default:
        break;
    }
    if (caller.startsWith("java/io/")
        || caller.startsWith("java/net/")
        || caller.startsWith("sun/nio/")) {
      return NativeWork.IO_CALLS;
    }
    boolean isPartOfTheJvm =
        caller.startsWith("java/lang/") && !caller.contains("Process")
            || caller.startsWith("java/security/")
            || caller.startsWith("jdk/internal/")
            || caller.startsWith("sun/reflect/");
    return isPartOfTheJvm ? null : NativeWork.NATIVE_CALLS;
  }

  static boolean copiesElements(MethodInsnNode call) {
    return call.name.equals("arraycopy") && call.owner.equals("java/lang/System");
  }

  /** Tells whether a call returns an object that no instruction has allocated. */
  static boolean allocatesItsResult(MethodInsnNode call) {
    switch (call.name) {
      case "clone":
        return call.owner.startsWith("[") || call.owner.equals("java/lang/Object");
      case "newArray":
        return call.owner.equals("java/lang/reflect/Array");
      case "allocateUninitializedArray":
        return call.owner.equals("jdk/internal/misc/Unsafe");
      default:
        return false;
    }
  }

  private static boolean isWait(MethodInsnNode call, String caller) {
    switch (call.name) {
      case "wait":
        return call.desc.equals("()V") || call.desc.equals("(J)V") || call.desc.equals("(JI)V");
      case "sleep":
        return call.owner.equals("java/lang/Thread") && !caller.equals(call.owner);
      case "gc":
        return call.owner.equals("java/lang/Runtime");
      default:
        return call.name.startsWith("park")
            && call.owner.equals("java/util/concurrent/locks/LockSupport");
    }
  }
}
