package dev.offloadprof.codeobject.internal.nvptx;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.internal.io.Bytes;
import dev.offloadprof.codeobject.internal.io.Limits;
import java.util.Map;

/**
 * A variable in PTX or a cubin.
 *
 * @param initial its first bytes; the rest are zero
 * @param pointers the global whose start each pointer in it holds, by the pointer's offset
 */
public record Global(String name, long size, Bytes initial, Map<Long, String> pointers) {
  /** All its bytes, with pointers as zeros. */
  public Bytes contents() throws CodeObjectException {
    if (initial.length() == size) {
      return initial;
    }
    Limits.check(size - initial.length(), Limits.DECLARED_ZEROS, "the number of zeros in " + name);
    byte[] whole = Limits.allocate(size, name);
    initial.asBuffer().get(whole, 0, initial.length());
    return Bytes.of(whole);
  }
}
