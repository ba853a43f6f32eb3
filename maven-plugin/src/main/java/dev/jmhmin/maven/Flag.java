package dev.jmhmin.maven;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks a parameter that is passed to the binary as a flag. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.FIELD)
@interface Flag {
  /** The flag's name, if the field can't have it. */
  String value() default "";
}
