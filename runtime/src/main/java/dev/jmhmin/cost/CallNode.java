package dev.jmhmin.cost;

/**
 * Counts the work of one method at one place in a thread's tree of calls.
 *
 * <p>An instrumented method keeps its own node and its caller's in local variables. So a basic
 * block needs no look-up, and a handler can undo any number of frames that an exception has left.
 */
public final class CallNode {
  private static final int KINDS_OF_NATIVE_WORK = NativeWork.values().length;
  private static final int COPIED_ELEMENTS = NativeWork.COPIED_ELEMENTS.ordinal();

  /** Beyond this many nodes in a thread, a library's new callees are charged to their callers. */
  private static final int MOST_NODES = 500_000;

  /** This is the method of a node that stands for no method, and whose counts are not read. */
  static final int NO_METHOD = -2;

  final ThreadCalls thread;
  final CallNode parent;
  final int method;

  /** Receives the work of calls that come here. For a recursive call, it is a node further up. */
  CallNode target = this;

  CallNode firstChild;
  CallNode nextSibling;
  long calls;
  long instructions;
  long allocatedBytes;
  long[] nativeWork;

  /** Marks the outermost call of a watched method. All work below it stays below it. */
  private boolean startsWatchedCall;

  CallNode(ThreadCalls thread, CallNode parent, int method) {
    this.thread = thread;
    this.parent = parent;
    this.method = method;
  }

  /** Enters a method of the JDK, a library or a test. It counts only below production code. */
  public CallNode enterLibrary(int callee) {
    return method == NO_METHOD ? this : enter(callee);
  }

  /** Enters a method of the production code. */
  public CallNode enterProduction(int callee) {
    if (this == thread.paused) {
      return this;
    }
    if (WorkLimit.IS_ON) {
      WorkLimit.enterProduction(callee);
    }
    return enter(callee);
  }

  /** Enters a method whose work depends on what ran earlier, and so is not counted. */
  public CallNode enterUncounted() {
    return this == ThreadCalls.UNREGISTERED ? this : (thread.current = thread.paused);
  }

  /** Makes this the running method again, as its callee returns. */
  public void resume() {
    thread.current = this;
  }

  /** Makes this the running method again, as it catches an exception. */
  public void recover() {
    if (this == ThreadCalls.UNREGISTERED) {
      // The thread may have entered production code since this method began.
      ThreadCalls.current().thread.root.resume();
    } else {
      resume();
    }
  }

  public void execute(int count) {
    instructions += count;
    if (WorkLimit.IS_ON) {
      WorkLimit.execute(this, count);
    }
  }

  public void allocateObject(int type) {
    allocatedBytes += ObjectSizes.ofType(type);
  }

  public void allocateBytes(int bytes) {
    allocatedBytes += bytes;
  }

  /** Counts one piece of the {@link NativeWork} with this ordinal. */
  public void doNativeWork(int kind) {
    addNativeWork(kind, 1);
  }

  public static void copy(int elements, CallNode node) {
    node.addNativeWork(COPIED_ELEMENTS, elements);
  }

  /** Counts an array or a clone that is already made, with this many levels of nested arrays. */
  public static void allocated(Object object, CallNode node, int dimensions) {
    if (node.method == NO_METHOD) {
      return;
    }
    long bytes = ObjectSizes.of(object, node);
    node.allocatedBytes += bytes;
    if (WorkLimit.IS_ON) {
      WorkLimit.allocate(bytes);
    }
    if (dimensions > 1) {
      for (Object inner : (Object[]) object) {
        allocated(inner, node, dimensions - 1);
      }
    }
  }

  private void addNativeWork(int kind, int amount) {
    long[] counts = nativeWork;
    if (counts == null) {
      nativeWork = counts = new long[KINDS_OF_NATIVE_WORK];
    }
    counts[kind] += amount;
    if (WorkLimit.IS_ON && method != NO_METHOD) {
      WorkLimit.doNativeWork(kind, amount);
    }
  }

  private CallNode enter(int callee) {
    CallNode child = firstChild;
    while (child != null && child.method != callee) {
      child = child.nextSibling;
    }
    if (child == null) {
      if (thread.nodes > MOST_NODES && method != NO_METHOD && !MethodNames.isWatched(callee)) {
        return this;
      }
      child = addChild(callee);
    }
    child.calls++;
    return thread.current = child.target;
  }

  /** Adds a callee. Recursion is folded into the earlier call, or the tree would have no bound. */
  private CallNode addChild(int callee) {
    CallNode child = new CallNode(thread, this, callee);
    child.startsWatchedCall = MethodNames.isWatched(callee);
    boolean mayFold = true;
    for (CallNode above = this; above != null; above = above.parent) {
      if (above.method == callee) {
        child.target = mayFold ? above : child;
        child.startsWatchedCall = false;
        break;
      }
      mayFold &= !above.startsWatchedCall;
    }
    child.nextSibling = firstChild;
    firstChild = child;
    thread.nodes++;
    return child;
  }
}
