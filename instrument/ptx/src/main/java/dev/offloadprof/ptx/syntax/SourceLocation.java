package dev.offloadprof.ptx.syntax;

import org.jspecify.annotations.Nullable;

/**
 * What a {@code .loc} directive says.
 *
 * @param file a key of {@link PtxModule#files()}
 * @param line 0 for code that belongs to no line
 * @param inlinedAt the call that this code replaced, if the directive names it
 */
public record SourceLocation(int file, int line, int column, @Nullable SourceLocation inlinedAt) {
  public boolean isSamePlace(@Nullable SourceLocation other) {
    return other != null && file == other.file && line == other.line && column == other.column;
  }
}
