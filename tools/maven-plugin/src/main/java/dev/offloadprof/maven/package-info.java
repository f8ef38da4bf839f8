/** The goals {@code compile}, {@code prepare-agent}, {@code report} and {@code check}. */
@NullMarked
package dev.offloadprof.maven;

import org.jspecify.annotations.NullMarked;
