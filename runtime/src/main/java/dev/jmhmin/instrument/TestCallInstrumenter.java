package dev.jmhmin.instrument;

import dev.jmhmin.grow.MutedAssertion;
import dev.jmhmin.grow.ProductionCall;
import java.io.IOException;
import java.lang.instrument.ClassFileTransformer;
import java.lang.instrument.Instrumentation;
import java.security.ProtectionDomain;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.objectweb.asm.ClassReader;
import org.objectweb.asm.Handle;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.tree.AbstractInsnNode;
import org.objectweb.asm.tree.ClassNode;
import org.objectweb.asm.tree.FrameNode;
import org.objectweb.asm.tree.InsnNode;
import org.objectweb.asm.tree.InvokeDynamicInsnNode;
import org.objectweb.asm.tree.LabelNode;
import org.objectweb.asm.tree.MethodInsnNode;
import org.objectweb.asm.tree.MethodNode;

/**
 * Routes the calls in test classes through {@code invokedynamic}: those of production code so that
 * their inputs can be grown, and those of assertions so that they are muted.
 */
public final class TestCallInstrumenter implements ClassFileTransformer {
  private static final String LINKS =
      "(Ljava/lang/invoke/MethodHandles$Lookup;Ljava/lang/String;Ljava/lang/invoke/MethodType;"
          + "Ljava/lang/invoke/MethodHandle;";

  private static final Handle PRODUCTION_CALL = linker("ProductionCall", "Ljava/lang/Class;I");
  private static final Handle MUTED_ASSERTION = linker("MutedAssertion", "");

  private static final Pattern ASSERTIONS =
      Pattern.compile(
          "org/junit/(jupiter/api/Assertions|Assert)|junit/framework/(Assert|TestCase)"
              + "|org/testng/Assert(JUnit)?|org/hamcrest/MatcherAssert|kotlin/test/AssertionsKt"
              + "|org/assertj/core/api/.*Assert|com/google/common/truth/.*Subject");

  /** A call through one of these types may run production code. */
  private static final Pattern JDK_SUPERTYPES =
      Pattern.compile(
          "java/util/(Collection|List|Queue|Deque|Comparator|function/.*"
              + "|(Sorted|Navigable)?(Set|Map))|java/io/(Reader|Writer|(In|Out)putStream)"
              + "|java/lang/(Appendable|CharSequence|Comparable)");

  private final Set<String> productionClasses;
  private final Set<String> testClasses;

  TestCallInstrumenter(Set<String> productionClasses, Set<String> testClasses) {
    this.productionClasses = productionClasses;
    this.testClasses = testClasses;
    ProductionCall.productionClasses = productionClasses;
  }

  /** Registers the transformer with the JVM. The agent calls this by reflection. */
  public static void install(Instrumentation instrumentation) throws IOException {
    instrumentation.addTransformer(
        new TestCallInstrumenter(
            Probe.readNames("jmhmin.production"), Probe.readNames("jmhmin.tests")));
  }

  @Override
  public byte[] transform(
      ClassLoader loader, String name, Class<?> redefined, ProtectionDomain domain, byte[] bytes) {
    boolean isTestClass = name != null && testClasses.contains(name.replace('/', '.'));
    return isTestClass ? instrument(new ClassReader(bytes)) : null;
  }

  /** Returns null for a class from before Java 7, which can't have {@code invokedynamic}. */
  byte[] instrument(ClassReader reader) {
    ClassNode owner = new ClassNode();
    reader.accept(owner, ClassReader.EXPAND_FRAMES);
    if ((owner.version & 0xffff) < Opcodes.V1_7) {
      return null;
    }
    for (MethodNode method : owner.methods) {
      if (!method.name.equals("<clinit>")) {
        replaceCalls(owner, method);
      }
    }
    return Probe.write(owner);
  }

  private void replaceCalls(ClassNode owner, MethodNode method) {
    Deque<AbstractInsnNode> unconstructed = new ArrayDeque<>();
    for (AbstractInsnNode node : method.instructions.toArray()) {
      if (node.getOpcode() == Opcodes.NEW) {
        unconstructed.push(node);
      }
      if (!(node instanceof MethodInsnNode)) {
        continue;
      }
      MethodInsnNode call = (MethodInsnNode) node;
      boolean isProduction = productionClasses.contains(call.owner.replace('/', '.'));
      boolean hasReceiver = call.getOpcode() != Opcodes.INVOKESTATIC;
      if (call.getOpcode() == Opcodes.INVOKESPECIAL) {
        AbstractInsnNode allocation = call.name.equals("<init>") ? unconstructed.poll() : null;
        if (isProduction && allocation != null && removeAllocation(method, allocation)) {
          method.instructions.set(call, productionCall(call));
        }
      } else if (isProduction || hasReceiver && JDK_SUPERTYPES.matcher(call.owner).matches()) {
        method.instructions.set(call, productionCall(call));
      } else if (ASSERTIONS.matcher(call.owner).matches()) {
        method.instructions.set(call, mutedAssertion("assertion", call));
      } else if (mayBeInheritedAssertion(owner, call)) {
        method.instructions.set(call, mutedAssertion(MutedAssertion.INHERITED, call));
      }
    }
  }

  /** A class of JUnit 3 inherits its assertions. */
  private static boolean mayBeInheritedAssertion(ClassNode caller, MethodInsnNode call) {
    return call.owner.equals(caller.name)
        && call.name.matches("assert.*|fail")
        && caller.methods.stream().noneMatch(method -> method.name.equals(call.name));
  }

  private static AbstractInsnNode mutedAssertion(String name, MethodInsnNode call) {
    return new InvokeDynamicInsnNode(name, typeOf(call), MUTED_ASSERTION, handleOf(call));
  }

  /** Removes a {@code NEW} and its {@code DUP}, unless the new object is kept in a variable. */
  private static boolean removeAllocation(MethodNode method, AbstractInsnNode allocation) {
    // Stack frames name a new object by a label that stands right before its allocation.
    Set<Object> labels = new HashSet<>();
    AbstractInsnNode before = allocation.getPrevious();
    for (; before != null && before.getOpcode() < 0; before = before.getPrevious()) {
      if (before instanceof LabelNode) {
        labels.add(before);
      }
    }
    List<FrameNode> frames = new ArrayList<>();
    for (AbstractInsnNode node : method.instructions) {
      if (node instanceof FrameNode) {
        frames.add((FrameNode) node);
      }
    }
    if (allocation.getNext().getOpcode() != Opcodes.DUP
        || frames.stream().anyMatch(frame -> frame.local.stream().anyMatch(labels::contains))) {
      return false;
    }
    frames.forEach(frame -> frame.stack.removeAll(labels));
    method.instructions.remove(allocation.getNext());
    // The labels of the next allocation must not follow right after these.
    method.instructions.set(allocation, new InsnNode(Opcodes.NOP));
    return true;
  }

  private static AbstractInsnNode productionCall(MethodInsnNode call) {
    boolean isConstructor = call.name.equals("<init>");
    int receivers = isConstructor || call.getOpcode() == Opcodes.INVOKESTATIC ? 0 : 1;
    return new InvokeDynamicInsnNode(
        isConstructor ? "new" : call.name,
        typeOf(call),
        PRODUCTION_CALL,
        handleOf(call),
        Type.getObjectType(call.owner),
        receivers);
  }

  /** Returns the descriptor of what a call takes from the stack and leaves there. */
  private static String typeOf(MethodInsnNode call) {
    String owner = Type.getObjectType(call.owner).getDescriptor();
    if (call.name.equals("<init>")) {
      return call.desc.substring(0, call.desc.length() - 1) + owner;
    }
    boolean isStatic = call.getOpcode() == Opcodes.INVOKESTATIC;
    return isStatic ? call.desc : "(" + owner + call.desc.substring(1);
  }

  private static Handle handleOf(MethodInsnNode call) {
    int kind = call.itf ? Opcodes.H_INVOKEINTERFACE : Opcodes.H_INVOKEVIRTUAL;
    if (call.getOpcode() == Opcodes.INVOKESTATIC) {
      kind = Opcodes.H_INVOKESTATIC;
    } else if (call.getOpcode() == Opcodes.INVOKESPECIAL) {
      kind = Opcodes.H_NEWINVOKESPECIAL;
    }
    return new Handle(kind, call.owner, call.name, call.desc, call.itf);
  }

  private static Handle linker(String className, String furtherParameters) {
    String descriptor = LINKS + furtherParameters + ")Ljava/lang/invoke/CallSite;";
    String owner = "dev/jmhmin/grow/" + className;
    return new Handle(Opcodes.H_INVOKESTATIC, owner, "link", descriptor, false);
  }
}
