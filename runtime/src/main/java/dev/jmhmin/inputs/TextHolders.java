package dev.jmhmin.inputs;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.BufferedReader;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.io.StringReader;
import java.io.UncheckedIOException;

/** Takes the text out of the JDK's classes that hold one, and puts a text into them. */
public final class TextHolders {
  private TextHolders() {}

  /** Tells whether a value holds characters, or bytes that may stand for characters. */
  public static boolean isText(Object value) {
    return value instanceof String
        || value instanceof StringBuilder
        || value instanceof StringBuffer
        || value instanceof char[]
        || value instanceof byte[]
        || isStream(value);
  }

  /** Tells whether a value is a stream or a reader that a plain one can stand in for. */
  public static boolean isStream(Object value) {
    return (value instanceof Reader || value instanceof InputStream)
        && value.getClass().getName().startsWith("java.io.")
        && !value.getClass().getName().matches(".*(Piped|Object|Data|Pushback|LineNumber).*");
  }

  /** Returns the text that a value holds, with one character for each byte. */
  public static String read(Object holder) {
    if (holder instanceof char[]) {
      return new String((char[]) holder);
    } else if (holder instanceof byte[]) {
      return new String((byte[]) holder, ISO_8859_1);
    } else if (holder instanceof InputStream) {
      return readAll(new InputStreamReader((InputStream) holder, ISO_8859_1));
    }
    return holder instanceof Reader ? readAll((Reader) holder) : holder.toString();
  }

  /** Returns a new holder of this text, which can be used as the model is. */
  public static Object like(Object model, String text) {
    if (model instanceof char[]) {
      return text.toCharArray();
    } else if (model instanceof byte[]) {
      return text.getBytes(ISO_8859_1);
    } else if (model instanceof InputStream) {
      InputStream bytes = new ByteArrayInputStream(text.getBytes(ISO_8859_1));
      return model instanceof BufferedInputStream ? new BufferedInputStream(bytes) : bytes;
    } else if (model instanceof Reader) {
      Reader characters = new StringReader(text);
      return model instanceof BufferedReader ? new BufferedReader(characters) : characters;
    } else if (model instanceof StringBuffer) {
      return new StringBuffer(text);
    }
    return model instanceof StringBuilder ? new StringBuilder(text) : text;
  }

  private static String readAll(Reader reader) {
    StringBuilder text = new StringBuilder();
    char[] buffer = new char[1024];
    try (Reader closed = reader) {
      for (int length; (length = closed.read(buffer)) > 0; ) {
        Way.checked(text.append(buffer, 0, length).length(), 1);
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return text.toString();
  }
}
