package dev.jmhmin.grow;

import dev.jmhmin.inputs.Way;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;

/** Says which inputs of a test are grown, how, and how far. {@code growth.rs} writes its text. */
public final class Growth {
  private static final String EVERY_METHOD = "all";

  /** Is null if calls are only repeated. */
  final Way way;

  final int size;

  /** Tells whether each repeated call gets texts and numbers of its own. */
  final boolean variesRepeats;

  private final String method;
  private final String repeated;

  /** Counts from 1, as does {@link #call}. Zero stands for all. */
  private final int argument;

  private final int call;

  /** Reads a text such as {@code way=inside,method=Parser.parse,argument=1,size=256}. */
  public Growth(String text) {
    Map<String, String> keys = new HashMap<>();
    for (String pair : text.split(",")) {
      keys.put(pair.substring(0, pair.indexOf('=')), pair.substring(pair.indexOf('=') + 1));
    }
    String name = keys.get("way");
    way = name == null ? null : Way.valueOf(name.replace('-', '_').toUpperCase(Locale.ROOT));
    size = Integer.parseInt(keys.get("size"));
    method = keys.get("method");
    variesRepeats = keys.containsKey("vary");
    repeated = keys.get(variesRepeats ? "vary" : "repeat");
    argument = Integer.parseInt(keys.getOrDefault("argument", "0"));
    call = Integer.parseInt(keys.getOrDefault("call", "0"));
  }

  /** Tells whether this is the one method whose calls are grown or repeated. */
  boolean isAbout(String callee) {
    return callee.equals(repeated == null ? method : repeated);
  }

  /** Takes the index of the call among those of its method, and the index of the argument. */
  boolean grows(String callee, int callIndex, int argumentIndex) {
    return way != null
        && (method == null ? !callee.equals(repeated) : callee.equals(method))
        && (argument == 0 || argument == argumentIndex + 1)
        && isChosen(callee, callIndex);
  }

  boolean repeats(String callee, int callIndex) {
    return (callee.equals(repeated) || EVERY_METHOD.equals(repeated))
        && isChosen(callee, callIndex);
  }

  private boolean isChosen(String callee, int callIndex) {
    return call == 0 || call == callIndex + 1 || !isAbout(callee);
  }
}
