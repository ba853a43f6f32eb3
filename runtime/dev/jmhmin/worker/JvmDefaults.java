package dev.jmhmin.worker;

import dev.jmhmin.support.Console;
import java.util.Locale;
import java.util.Properties;
import java.util.TimeZone;

/** The JVM-wide settings that tests often change, so that one class can't fail the next. */
public final class JvmDefaults {
  private final Locale locale = Locale.getDefault();
  private final TimeZone zone = TimeZone.getDefault();
  private final Properties properties = (Properties) System.getProperties().clone();
  private final ClassLoader loader = Thread.currentThread().getContextClassLoader();

  public void restore() {
    Locale.setDefault(locale);
    TimeZone.setDefault(zone);
    System.setProperties((Properties) properties.clone());
    Thread.currentThread().setContextClassLoader(loader);
    Thread.interrupted();
    Console.discard();
  }
}
