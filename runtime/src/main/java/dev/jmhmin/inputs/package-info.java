/**
 * Makes large inputs from small ones. It needs only the JDK, since it is copied next to each
 * benchmark that a user may keep.
 */
package dev.jmhmin.inputs;
