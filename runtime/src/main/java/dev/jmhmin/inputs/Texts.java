package dev.jmhmin.inputs;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Grows a text so that it is likely to keep its syntax. */
final class Texts {
  private static final String OPENERS = "[{(";
  private static final String CLOSERS = "]})";

  /** Finds an opening tag, except those that HTML allows only once. */
  private static final Pattern OPENING_TAG =
      Pattern.compile("<(?!html|head|body|title)([A-Za-z][\\w:.-]*+)[^<>]*+(?<!/)>");

  private static final Pattern QUOTED = Pattern.compile("\"(?:[^\"\\\\]|\\\\.)*+(\")|'[^']*+(')");
  private static final Pattern TAG_OR_WORD = Pattern.compile("<[^<>]*+>|&\\w++;|[A-Za-z]++()");
  private static final Pattern LEADING_MARKS = Pattern.compile("^[^\\p{L}\\p{N}\n]++");

  private Texts() {}

  /** Returns null if the way does not suit the text. */
  static String grow(Way way, String text, int size) {
    Way.checked(text.length(), size);
    if (text.isEmpty()) {
      return null;
    }
    int middle = text.offsetByCodePoints(0, text.codePointCount(0, text.length()) / 2);
    switch (way) {
      case ANY:
      case WHOLE:
        return repeat(text, size);
      case DISTINCT_WHOLE:
        return repeatPart(text, 0, text.length(), separatorOf(text), true, size);
      case INSIDE:
      case DISTINCT_INSIDE:
        return repeatInside(text, way == Way.DISTINCT_INSIDE, size);
      case MIDDLE_CHARACTER:
        return repeatPart(text, middle, text.offsetByCodePoints(middle, 1), "", false, size);
      case EACH_CHARACTER:
        return repeatCharacters(text, size);
      case NESTED:
        return nest(text, size - 1);
      default:
        return null;
    }
  }

  private static String repeat(String text, int times) {
    StringBuilder all = new StringBuilder(text.length() * times);
    for (int copy = 0; copy < times; copy++) {
      all.append(text);
    }
    return all.toString();
  }

  private static String separatorOf(String text) {
    for (char separator : "\n;&,/.".toCharArray()) {
      if (text.indexOf(separator) >= 0) {
        return text.charAt(text.length() - 1) == separator ? "" : String.valueOf(separator);
      }
    }
    return " ";
  }

  private static String repeatInside(String text, boolean distinct, int size) {
    String trimmed = text.trim();
    Matcher tag = OPENING_TAG.matcher(text);
    if (trimmed.startsWith("<") && tag.find()) {
      int end = text.lastIndexOf("</" + tag.group(1));
      return repeatPart(text, tag.end(), end < 0 ? text.length() : end, "", distinct, size);
    }
    int firstBreak = text.indexOf('\n') + 1;
    if (firstBreak > 0 && firstBreak < text.length() && !isBracketed(trimmed)) {
      int lastBreak = text.lastIndexOf('\n', text.length() - 2) + 1;
      return lastBreak > firstBreak
          ? repeatPart(text, firstBreak, lastBreak, "", distinct, size)
          : repeatPart(
              text, firstBreak, text.length(), text.endsWith("\n") ? "" : "\n", distinct, size);
    }
    for (int start = 0; start < text.length(); start++) {
      int kind = OPENERS.indexOf(text.charAt(start));
      int end = kind < 0 ? -1 : text.lastIndexOf(CLOSERS.charAt(kind));
      if (end > start) {
        return repeatPart(text, start + 1, end, ",", distinct, size);
      }
    }
    int points = text.codePointCount(0, text.length());
    int start = text.offsetByCodePoints(0, points / 3);
    int end = text.offsetByCodePoints(0, points - points / 3);
    return points < 3 ? null : repeatPart(text, start, end, "", distinct, size);
  }

  private static boolean isBracketed(String text) {
    int kind = text.isEmpty() ? -1 : OPENERS.indexOf(text.charAt(0));
    return kind >= 0 && text.charAt(text.length() - 1) == CLOSERS.charAt(kind);
  }

  private static String repeatPart(
      String text, int start, int end, String separator, boolean distinct, int size) {
    if (start >= end) {
      return null;
    }
    String part = text.substring(start, end);
    List<String> pieces = distinct ? splitAfterWords(part) : null;
    StringBuilder grown = new StringBuilder().append(text, 0, end);
    for (int copy = 1; copy < size; copy++) {
      grown.append(separator).append(distinct ? String.join(Copies.suffix(copy), pieces) : part);
      Way.checked(grown.length(), 1);
    }
    return grown.append(text, end, text.length()).toString();
  }

  /** Cuts at the end of each quoted text if there is one, since other words may be keywords. */
  private static List<String> splitAfterWords(String text) {
    boolean hasQuotes = !text.contains("<") && QUOTED.matcher(text).find();
    Matcher word = (hasQuotes ? QUOTED : TAG_OR_WORD).matcher(text);
    List<String> pieces = new ArrayList<>();
    int start = 0;
    while (word.find()) {
      int end = Math.max(word.start(1), word.start(word.groupCount()));
      if (end >= 0) {
        pieces.add(text.substring(start, end));
        start = end;
      }
    }
    pieces.add(text.substring(start));
    return pieces;
  }

  private static String repeatCharacters(String text, int size) {
    StringBuilder grown = new StringBuilder();
    for (char c : text.toCharArray()) {
      for (int copy = Character.isLetterOrDigit(c) || c == ' ' ? size : 1; copy > 0; copy--) {
        grown.append(c);
      }
    }
    return size > 1 && grown.length() == text.length() ? null : grown.toString();
  }

  private static String nest(String text, int levels) {
    String trimmed = text.trim();
    if (isBracketed(trimmed)) {
      // An object needs a key for what it holds.
      int opening = trimmed.startsWith("{") ? Math.max(1, trimmed.indexOf(':') + 1) : 1;
      String closing = trimmed.substring(trimmed.length() - 1);
      return repeat(trimmed.substring(0, opening), levels) + text + repeat(closing, levels);
    }
    Matcher tag = OPENING_TAG.matcher(text);
    if (tag.find()) {
      String closing = "</" + tag.group(1) + ">";
      int end = text.lastIndexOf(closing) < tag.end() ? text.length() : text.lastIndexOf(closing);
      return text.substring(0, tag.start())
          + repeat(tag.group(), levels)
          + text.substring(tag.start(), end)
          + repeat(closing, levels)
          + text.substring(end);
    }
    if (text.contains("(")) {
      return repeat("(", levels) + text + repeat(")", levels);
    }
    Matcher marks = LEADING_MARKS.matcher(text);
    if (!marks.find() || marks.end() == text.length()) {
      return null;
    }
    String closing = text.endsWith(marks.group()) ? marks.group() : "";
    return repeat(marks.group(), levels) + text + repeat(closing, levels);
  }
}
