/**
 * Holds what probes call in a JVM that counts cost or times methods. It is on the boot class path.
 * The JDK has probes too, so the code that a probe runs calls only the JDK's native methods.
 */
package dev.jmhmin.cost;
