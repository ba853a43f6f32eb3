package dev.jmhmin.exercise;

import java.io.IOException;
import java.net.URISyntaxException;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Paths;

/**
 * Loads the classes in the class path's folders again, so that the project's static state is as in
 * a new JVM. The classes of the JDK and of jars are shared, and stay warm.
 */
final class ReloadingClassLoader extends ClassLoader {
  ReloadingClassLoader() {
    super(ReloadingClassLoader.class.getClassLoader());
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      if (loaded != null) {
        return loaded;
      }
      URL file = getParent().getResource(name.replace('.', '/') + ".class");
      if (file == null || !file.getProtocol().equals("file")) {
        return super.loadClass(name, resolve);
      }
      try {
        byte[] code = Files.readAllBytes(Paths.get(file.toURI()));
        return defineClass(name, code, 0, code.length);
      } catch (IOException | URISyntaxException e) {
        throw new ClassNotFoundException(name, e);
      }
    }
  }
}
