package dev.offloadprof.examples;

import com.sun.jna.Function;
import com.sun.jna.Library;
import com.sun.jna.Memory;
import com.sun.jna.NativeLibrary;
import com.sun.jna.Pointer;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/**
 * A C library, through JNA. For Java 22 and later, the jar has another version of this class.
 *
 * <p>An argument is a number, a string, a {@code byte[]} that is copied in and back, or a {@code
 * long[]} of a kernel's arguments, for which C gets an array of pointers.
 */
public final class CLibrary implements AutoCloseable {
  private static final int RTLD_LAZY = 1;

  private final NativeLibrary library;

  private CLibrary(NativeLibrary library) {
    this.library = library;
  }

  public static Optional<CLibrary> open(String name) {
    try {
      return Optional.of(
          new CLibrary(
              NativeLibrary.getInstance(name, Map.of(Library.OPTION_OPEN_FLAGS, RTLD_LAZY))));
    } catch (UnsatisfiedLinkError notThere) {
      return Optional.empty();
    }
  }

  public OptionalLong find(String function) {
    try {
      return OptionalLong.of(Pointer.nativeValue(library.getFunction(function)));
    } catch (UnsatisfiedLinkError notThere) {
      return OptionalLong.empty();
    }
  }

  public static int call(long function, Object... arguments) {
    Object[] converted = Arrays.stream(arguments).map(CLibrary::convert).toArray();
    return Function.getFunction(new Pointer(function)).invokeInt(converted);
  }

  private static Object convert(Object argument) {
    if (argument instanceof long[] values) {
      Memory block = new Memory(2L * values.length * Long.BYTES + 1);
      for (int i = 0; i < values.length; i++) {
        long value = (long) (values.length + i) * Long.BYTES;
        block.setLong(value, values[i]);
        block.setPointer((long) i * Long.BYTES, block.share(value));
      }
      return block;
    }
    return argument instanceof Number number ? (Object) number.longValue() : argument;
  }

  /** Unloads it, unless something else holds it. */
  @Override
  public void close() {
    library.close();
  }
}
