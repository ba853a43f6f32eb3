package dev.jmhmin.instrument;

import dev.jmhmin.cost.MethodNames;
import dev.jmhmin.cost.ObjectSizes;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.MethodTooLargeException;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldNode;
import org.objectweb.asm.tree.MethodNode;

/** Puts the probes that count cost into all classes, including the JDK's. */
public final class CostInstrumenter implements ClassFileTransformer {
  private final Set<String> productionClasses;
  private final Set<String> watchedMethods;

  CostInstrumenter(Set<String> productionClasses, Set<String> watchedMethods) {
    this.productionClasses = productionClasses;
    this.watchedMethods = watchedMethods;
  }

  /** Instruments the classes that are loaded and all later ones. The agent calls this. */
  public static void install(Instrumentation instrumentation)
      throws IOException, UnmodifiableClassException {
    ObjectSizes.instrumentation = instrumentation;
    CostInstrumenter instrumenter =
        new CostInstrumenter(
            Probe.readNames("jmhmin.production"), Probe.readNames("jmhmin.watched"));
    // This loads the classes that instrumenting needs. It throws if the JDK is too new for ASM.
    instrumenter.instrument(new ClassReader("java.util.concurrent.ConcurrentHashMap"));
    instrumenter.instrument(new ClassReader("java.lang.Thread"));
    instrumentation.addTransformer(instrumenter, true);
    List<Class<?>> loaded = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (instrumentation.isModifiableClass(type)
          && instrumenter.isWanted(type.getClassLoader(), type.getName().replace('.', '/'))
          && type.getName().indexOf('/') < 0) {
        loaded.add(type);
      }
    }
    instrumentation.retransformClasses(loaded.toArray(new Class<?>[0]));
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
    // If this throws, the JVM loads the class as it is, and its work goes uncounted.
    return name != null && isWanted(loader, name) ? instrument(new ClassReader(bytes)) : null;
  }

  byte[] instrument(ClassReader reader) {
    Map<String, Integer> overflows = new HashMap<>();
    while (true) {
      try {
        return instrument(reader, overflows);
      } catch (MethodTooLargeException e) {
        if (overflows.merge(e.getMethodName() + e.getDescriptor(), 1, Integer::sum) > 2) {
          throw e;
        }
      }
    }
  }

  private boolean isWanted(ClassLoader loader, String name) {
    return productionClasses.contains(name.replace('/', '.'))
        || loader != getClass().getClassLoader() && !UncountedCode.isLeftAlone(name);
  }

  /** A method that grows too large is first counted as one basic block, and then not at all. */
  private byte[] instrument(ClassReader reader, Map<String, Integer> overflows) {
    ClassNode owner = new ClassNode();
    reader.accept(owner, ClassReader.EXPAND_FRAMES);
    defineLayout(owner);
    String className = owner.name.replace('/', '.');
    boolean isProduction = productionClasses.contains(className);
    Set<String> natives = new HashSet<>();
    for (MethodNode method : owner.methods) {
      if ((method.access & Opcodes.ACC_NATIVE) != 0) {
        natives.add(method.name.concat(method.desc));
      }
    }
    for (MethodNode method : owner.methods) {
      String signature = method.name.concat(method.desc);
      int overflowed = overflows.getOrDefault(signature, 0);
      if (method.instructions.size() == 0 || overflowed > 1) {
        continue;
      }
      if (!isProduction && UncountedCode.pausesCounting(owner.name, method)) {
        new CostProbes(owner, method).pause();
      } else if (isProduction || !UncountedCode.isIntrinsic(owner.name, method)) {
        String id = className.concat("#").concat(signature);
        int number = MethodNames.add(id, watchedMethods.contains(id));
        new CostProbes(owner, method).count(natives, number, isProduction, overflowed == 0);
      }
    }
    return Probe.write(owner);
  }

  private static void defineLayout(ClassNode owner) {
    int bytes = 0;
    for (FieldNode field : owner.fields) {
      bytes += (field.access & Opcodes.ACC_STATIC) == 0 ? CostProbes.fieldSize(field.desc) : 0;
    }
    if (owner.superName != null) {
      ObjectSizes.define(owner.name, owner.superName, bytes);
    }
  }
}
