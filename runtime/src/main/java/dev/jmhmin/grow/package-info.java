/** Runs a test with larger inputs at its calls into production code, and with muted assertions. */
package dev.jmhmin.grow;
