package dev.jmhmin.cost;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Joins the trees of all threads into one, and describes it for jmhmin. */
public final class CallProfile {
  private static final NativeWork[] KINDS = NativeWork.values();

  private final boolean keepsAllMethods;
  private final List<Entry> entries = new ArrayList<>();
  private final Entry root = new Entry(null, "");

  /** Holds the work of one call path. */
  private final class Entry {
    final int index = entries.size();
    final Entry parent;
    final String method;
    final Map<String, Entry> children = new LinkedHashMap<>();
    final long[] nativeWork = new long[KINDS.length];
    long calls;
    long instructions;
    long allocatedBytes;

    Entry(Entry parent, String method) {
      this.parent = parent;
      this.method = method;
      entries.add(this);
    }
  }

  /**
   * Starts an empty profile. Unless it keeps all methods, it keeps the watched ones and the calls
   * into production code, and adds the work of any other to its caller.
   */
  public CallProfile(boolean keepsAllMethods) {
    this.keepsAllMethods = keepsAllMethods;
  }

  /** Returns the call paths, each after its caller, as {@code CallPath} in jmhmin reads them. */
  public List<Object> describe() {
    List<Object> paths = new ArrayList<>();
    for (Entry entry : entries) {
      Map<String, Object> work = new LinkedHashMap<>();
      work.put("instructions", entry.instructions);
      work.put("allocated_bytes", entry.allocatedBytes);
      for (NativeWork kind : KINDS) {
        if (entry.nativeWork[kind.ordinal()] > 0) {
          work.put(kind.name().toLowerCase(Locale.ROOT), entry.nativeWork[kind.ordinal()]);
        }
      }
      Map<String, Object> path = new LinkedHashMap<>();
      path.put("caller", entry.parent == null ? null : entry.parent.index);
      path.put("method", entry.method);
      path.put("calls", entry.calls);
      path.put("work", work);
      paths.add(path);
    }
    return paths;
  }

  /** Adds a thread's tree, and tells whether it had any work. */
  boolean add(CallNode threadRoot) {
    return addCallees(threadRoot, root) > 0;
  }

  void addContendedLocks(long count) {
    root.nativeWork[NativeWork.CONTENDED_LOCKS.ordinal()] += count;
  }

  /** Returns the instructions that it has added. */
  private long addCallees(CallNode caller, Entry callerEntry) {
    long added = 0;
    for (CallNode node = caller.firstChild; node != null; node = node.nextSibling) {
      if (node.target != node) {
        continue;
      }
      Entry entry = callerEntry;
      if (keepsAllMethods || callerEntry == root || MethodNames.isWatched(node.method)) {
        String name = MethodNames.name(node.method);
        entry = callerEntry.children.computeIfAbsent(name, key -> new Entry(callerEntry, key));
        entry.calls += node.calls;
      }
      entry.instructions += node.instructions;
      entry.allocatedBytes += node.allocatedBytes;
      long[] nativeWork = node.nativeWork;
      for (int kind = 0; nativeWork != null && kind < nativeWork.length; kind++) {
        entry.nativeWork[kind] += nativeWork[kind];
      }
      added += node.instructions + addCallees(node, entry);
    }
    return added;
  }
}
