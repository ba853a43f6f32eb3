package dev.jmhmin.instrument;

import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.nio.charset.StandardCharsets;
import java.security.ProtectionDomain;
import java.util.Arrays;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.JumpInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.LdcInsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Makes every class loader take the classes that probes call from the boot class path. A loader
 * such as PowerMock's would define its own copies, whose counts nobody reads, and others would find
 * none.
 */
public final class LoaderDelegation implements ClassFileTransformer {
  private static final String[] PACKAGES = {
    "dev.jmhmin.recorder.", "dev.jmhmin.cost.", "dev.jmhmin.grow."
  };

  private static final String BY_NAME = "(Ljava/lang/String;)Ljava/lang/Class;";
  private static final String WITH_FLAG = "(Ljava/lang/String;Z)Ljava/lang/Class;";

  private LoaderDelegation() {}

  /** Registers the transformer with the JVM. An agent may call this by reflection. */
  public static void install(Instrumentation instrumentation) {
    instrumentation.addTransformer(new LoaderDelegation());
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
    if (loader == null
        || loader == getClass().getClassLoader()
        || !new String(bytes, StandardCharsets.ISO_8859_1).contains("loadClass")) {
      return null;
    }
    ClassNode owner = Probe.read(bytes);
    boolean isChanged = false;
    for (MethodNode method : owner.methods) {
      if (method.name.equals("loadClass")
          && (method.desc.equals(BY_NAME) || method.desc.equals(WITH_FLAG))
          && (method.access & Opcodes.ACC_STATIC) == 0
          && method.instructions.size() > 0) {
        method.instructions.insert(delegation(owner, method));
        isChanged = true;
      }
    }
    return isChanged ? Probe.write(owner) : null;
  }

  /** Returns code that calls only the JDK, since the loader's own loader may see nothing else. */
  private static InsnList delegation(ClassNode owner, MethodNode method) {
    LabelNode shared = new LabelNode();
    LabelNode original = new LabelNode();
    InsnList code = new InsnList();
    code.add(new VarInsnNode(Opcodes.ALOAD, 1));
    code.add(new JumpInsnNode(Opcodes.IFNULL, original));
    for (String prefix : PACKAGES) {
      code.add(new VarInsnNode(Opcodes.ALOAD, 1));
      code.add(new LdcInsnNode(prefix));
      code.add(
          new MethodInsnNode(
              Opcodes.INVOKEVIRTUAL, "java/lang/String", "startsWith", "(Ljava/lang/String;)Z"));
      code.add(new JumpInsnNode(Opcodes.IFNE, shared));
    }
    code.add(new JumpInsnNode(Opcodes.GOTO, original));
    addTarget(code, shared, owner, method);
    code.add(new VarInsnNode(Opcodes.ALOAD, 1));
    code.add(new InsnNode(Opcodes.ICONST_0));
    code.add(new InsnNode(Opcodes.ACONST_NULL));
    code.add(
        new MethodInsnNode(
            Opcodes.INVOKESTATIC,
            "java/lang/Class",
            "forName",
            "(Ljava/lang/String;ZLjava/lang/ClassLoader;)Ljava/lang/Class;"));
    code.add(new InsnNode(Opcodes.ARETURN));
    addTarget(code, original, owner, method);
    // The method's first instruction may have a stack frame of its own.
    code.add(new InsnNode(Opcodes.NOP));
    return code;
  }

  private static void addTarget(
      InsnList code, LabelNode label, ClassNode owner, MethodNode method) {
    code.add(label);
    if ((owner.version & 0xffff) >= Opcodes.V1_6) {
      Object[] all = {owner.name, "java/lang/String", Opcodes.INTEGER};
      Object[] locals = Arrays.copyOf(all, method.desc.equals(WITH_FLAG) ? 3 : 2);
      code.add(new FrameNode(Opcodes.F_NEW, locals.length, locals, 0, new Object[0]));
    }
  }
}
