package dev.jmhmin.instrument;

import dev.jmhmin.grow.OutsideEffects;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.lang.instrument.UnmodifiableClassException;
import java.security.ProtectionDomain;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FieldInsnNode;
import org.objectweb.asm.tree.InsnList;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;
import org.objectweb.asm.tree.VarInsnNode;

/**
 * Puts a call of {@link OutsideEffects} at the start of each method of JDK 8 to 25 that changes a
 * file, uses the network, starts a process or hands work to another thread.
 */
public final class EffectGuards implements ClassFileTransformer {
  private static final String CONCURRENT = "java/util/concurrent/";
  private static final String CHANNELS = "sun/nio/ch/";

  /** Has a pattern for the names of the guarded methods of each class. */
  private final Map<String, Pattern> guarded = new HashMap<>();

  private EffectGuards() {
    guard("java/io/FileOutputStream", "open|write");
    guard("java/io/RandomAccessFile", "open|write.*|setLength");
    guard("java/io/File", "create(New|Temp)File|mkdir|delete(OnExit)?|renameTo|set[A-Z].*");
    guard(CHANNELS + "FileChannelImpl", "write|truncate|transferFrom");
    for (String system : new String[] {"sun/nio/fs/Unix", "sun/nio/fs/Windows"}) {
      guard(system + "ChannelFactory", "open");
      guard(system + "FileSystemProvider", "copy|move|create(Directory|.*Link)|implDelete");
      for (String view : new String[] {"Basic", "Posix", "Dos"}) {
        guard(system + "FileAttributeViews$" + view, "set.*");
      }
    }
    guard("java/net/Socket", "connect|bind");
    guard("java/net/ServerSocket", "bind|accept");
    guard("java/net/DatagramSocket", "bind|connect|send");
    guard("java/net/InetAddress", "getAddressesFromNameService|getHostFromNameService|isReachable");
    guard("java/net/SocketOutputStream", "socketWrite");
    guard(CHANNELS + "NioSocketImpl", "write");
    for (String kind : new String[] {"Socket", "ServerSocket", "Datagram"}) {
      String uses = "(blocking)?([cC]onnect|[wW]rite.*|[sS]end)|bind|accept";
      guard(CHANNELS + kind + "ChannelImpl", uses);
      guard(CHANNELS + "Asynchronous" + kind + "ChannelImpl", uses);
    }
    guard("java/lang/ProcessBuilder", "start|startPipeline");
    guard("java/lang/Runtime", "exit");
    // Work on another thread could go on after the run, when these guards no longer stop it.
    guard("java/lang/Thread", "start");
    guard("java/lang/VirtualThread", "start");
    guard("java/util/Timer", "sched");
    guard(CONCURRENT + "ThreadPoolExecutor", "execute");
    guard(CONCURRENT + "ScheduledThreadPoolExecutor", "delayedExecute");
    guard(CONCURRENT + "ForkJoinTask", "fork");
    guard(CONCURRENT + "ForkJoinPool", "execute|submit|invoke.*");
  }

  /** Guards the classes that are loaded and all later ones. The agent calls this by reflection. */
  public static void install(Instrumentation instrumentation) throws UnmodifiableClassException {
    // A guard must not be the first to load its class.
    OutsideEffects.attempt();
    EffectGuards guards = new EffectGuards();
    instrumentation.addTransformer(guards, true);
    List<Class<?>> loaded = new ArrayList<>();
    for (Class<?> type : instrumentation.getAllLoadedClasses()) {
      if (guards.guarded.containsKey(type.getName().replace('.', '/'))) {
        loaded.add(type);
      }
    }
    instrumentation.retransformClasses(loaded.toArray(new Class<?>[0]));
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
    Pattern methods = guarded.get(name);
    if (methods == null) {
      return null;
    }
    try {
      ClassNode owner = Probe.read(bytes);
      for (MethodNode method : owner.methods) {
        if (method.instructions.size() > 0 && methods.matcher(method.name).matches()) {
          method.instructions.insert(probe(name, method));
        }
      }
      return Probe.write(owner);
    } catch (RuntimeException | Error e) {
      // The JVM would load the class without its guards.
      Runtime.getRuntime().halt(1);
      throw e;
    }
  }

  private void guard(String className, String methods) {
    guarded.put(className, Pattern.compile(methods));
  }

  /** Where one method opens a file for reading or for writing, the probe tells the two apart. */
  private static InsnList probe(String owner, MethodNode method) {
    InsnList code = new InsnList();
    if (owner.endsWith("RandomAccessFile") && method.name.equals("open")) {
      code.add(new VarInsnNode(Opcodes.ILOAD, 2));
      code.add(new InsnNode(Opcodes.ICONST_2));
      code.add(new InsnNode(Opcodes.IAND));
      code.add(call("attemptIf", "(I)V"));
    } else if (owner.endsWith("ChannelFactory")) {
      int slot = 0;
      for (Type argument : Type.getArgumentTypes(method.desc)) {
        if (argument.getDescriptor().endsWith("$Flags;")) {
          for (String flag : new String[] {"write", "deleteOnClose"}) {
            code.add(new VarInsnNode(Opcodes.ALOAD, slot));
            code.add(new FieldInsnNode(Opcodes.GETFIELD, argument.getInternalName(), flag, "Z"));
            code.add(call("attemptIf", "(I)V"));
          }
        }
        slot += argument.getSize();
      }
    } else {
      code.add(call("attempt", "()V"));
    }
    return code;
  }

  private static MethodInsnNode call(String name, String descriptor) {
    String owner = "dev/jmhmin/grow/OutsideEffects";
    return new MethodInsnNode(Opcodes.INVOKESTATIC, owner, name, descriptor, false);
  }
}
