package dev.jmhmin.cost;

import java.util.ArrayList;
import java.util.List;
import java.util.function.ToLongFunction;

/** Holds one thread's tree of calls. A thread gets one when it first enters production code. */
public final class ThreadCalls {
  /** Is the running node of all threads that have no tree. */
  static final CallNode UNREGISTERED = new ThreadCalls(null).root;

  /** Tells how often a live thread has had to wait for a monitor. */
  public static volatile ToLongFunction<Thread> blockedCount;

  private static final ThreadCalls MAIN = new ThreadCalls(Thread.currentThread());

  /** Chains the other threads by their hash. A ThreadLocal is no option, since it has probes. */
  private static final ThreadCalls[] OTHERS = new ThreadCalls[1024];

  /** Runs while the thread is outside production code. Its children are the calls into that. */
  final CallNode root = new CallNode(this, null, CallNode.NO_METHOD);

  final CallNode paused = new CallNode(this, null, CallNode.NO_METHOD);
  CallNode current = root;
  int nodes;

  private final Thread thread;
  private ThreadCalls next;
  private long blocked;
  private long blockedAndTaken;

  private ThreadCalls(Thread thread) {
    this.thread = thread;
  }

  /** Returns the node of the running method, for a method outside the production code. */
  public static CallNode current() {
    Thread thread = Thread.currentThread();
    return thread == MAIN.thread ? MAIN.current : currentOf(thread);
  }

  /** Returns the node of the running method, for a method of the production code. */
  public static CallNode currentOrNew() {
    CallNode node = current();
    return node == UNREGISTERED ? register() : node;
  }

  /** Notes what can't be asked of a thread once it has ended. A probe in the JDK calls this. */
  public static void threadEnds() {
    CallNode node = current();
    if (node != UNREGISTERED) {
      node.thread.updateBlocked();
    }
  }

  /** Moves all that any thread has counted into a profile. Only the main thread may call this. */
  public static void moveInto(CallProfile profile) {
    // An exception that only uninstrumented code caught has left a stale node.
    MAIN.current = MAIN.root;
    List<ThreadCalls> threads = takeThreads();
    boolean anotherWorked = false;
    for (ThreadCalls calls : threads) {
      anotherWorked |= profile.add(calls.root) && calls != MAIN;
      calls.keepOnlyRunningMethods();
    }
    for (ThreadCalls calls : threads) {
      calls.updateBlocked();
      // The JVM's own threads also block a thread now and then, which is not the test's doing.
      profile.addContendedLocks(anotherWorked ? calls.blocked - calls.blockedAndTaken : 0);
      calls.blockedAndTaken = calls.blocked;
    }
  }

  private static CallNode currentOf(Thread thread) {
    ThreadCalls calls = OTHERS[slot(thread)];
    while (calls != null && calls.thread != thread) {
      calls = calls.next;
    }
    return calls == null ? UNREGISTERED : calls.current;
  }

  private static int slot(Thread thread) {
    return System.identityHashCode(thread) & OTHERS.length - 1;
  }

  private static synchronized CallNode register() {
    ThreadCalls calls = new ThreadCalls(Thread.currentThread());
    calls.next = OTHERS[slot(calls.thread)];
    OTHERS[slot(calls.thread)] = calls;
    return calls.current;
  }

  /** Returns all threads with a tree, and forgets those that have ended. */
  private static synchronized List<ThreadCalls> takeThreads() {
    List<ThreadCalls> threads = new ArrayList<>();
    threads.add(MAIN);
    for (int slot = 0; slot < OTHERS.length; slot++) {
      ThreadCalls kept = null;
      for (ThreadCalls calls = OTHERS[slot]; calls != null; calls = calls.next) {
        threads.add(calls);
        if (calls.thread.isAlive()) {
          kept = calls;
        } else if (kept == null) {
          OTHERS[slot] = calls.next;
        } else {
          kept.next = calls.next;
        }
      }
    }
    return threads;
  }

  private void updateBlocked() {
    blocked = Math.max(blocked, blockedCount.applyAsLong(thread));
  }

  /** Empties the tree. A pool's thread may be inside production code, and goes on from there. */
  private void keepOnlyRunningMethods() {
    root.firstChild = null;
    nodes = 0;
    CallNode below = null;
    for (CallNode node = current; node != null; below = node, node = node.parent) {
      node.firstChild = below;
      node.nextSibling = null;
      node.nativeWork = null;
      node.calls = node.instructions = node.allocatedBytes = 0;
    }
  }
}
