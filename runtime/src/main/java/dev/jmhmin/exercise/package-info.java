/**
 * Tries generated benchmarks out without JMH, to see that they work, to time them and to grow them.
 */
package dev.jmhmin.exercise;
