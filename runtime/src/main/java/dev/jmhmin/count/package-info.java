/** Runs tests through the JUnit Platform in a JVM that counts their cost. */
package dev.jmhmin.count;
