/** The {@code -javaagent} entry of offloadprof.jar. */
@NullMarked
package dev.offloadprof.agent;

import org.jspecify.annotations.NullMarked;
