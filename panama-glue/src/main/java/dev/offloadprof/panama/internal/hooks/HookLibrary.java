package dev.offloadprof.panama.internal.hooks;

import dev.offloadprof.internal.gpu.Range;
import dev.offloadprof.nativelib.Native;
import dev.offloadprof.nativelib.NativeLibrary;
import dev.offloadprof.nativelib.NativeMemory;
import dev.offloadprof.nativelib.SharedObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.LongStream;

/**
 * The functions of offloadprof.h, which says what each does. The state behind them belongs to the
 * process, however many instances there are.
 */
final class HookLibrary {
  // offloadprof_runtime
  static final int HSA = 1;
  static final int CUDA = 2;

  private static final String REGISTER_SHADOW = "__llvm_profile_offload_register_shadow_variable";

  private static final int INTERFACE_VERSION = 1;

  /** All are looked up at once: later, a hook may be waiting under the dynamic linker's lock. */
  private static final String FUNCTIONS =
      "start scan next_event await_event wake answer reply watch pin unpin saved release adopt"
          + " instrument watch_exit request_exit_event stop";

  private final Native c;
  private final SharedObject library;

  HookLibrary(Native c, Path unpackUnder) throws IOException {
    this.c = c;
    this.library = NativeLibrary.load(c, unpackUnder);
    int version = call("offloadprof_interface_version");
    if (version != INTERFACE_VERSION) {
      throw new IOException(
          ("A library brought %s of interface version %d, but this offloadprof needs %d."
                  + " Replace that file with the one in this offloadprof's jar.")
              .formatted(NativeLibrary.NAME, version, INTERFACE_VERSION));
    }
    Arrays.stream(FUNCTIONS.split(" ")).forEach(name -> library.find("offloadprof_" + name));
    library.find(REGISTER_SHADOW);
  }

  Native c() {
    return c;
  }

  boolean has(String function) {
    return library.find(function) != 0;
  }

  /** A function that the copy in the process lacks does nothing, and returns 0. */
  int call(String function, long... arguments) {
    return has(function) ? (int) library.call(function, arguments) : 0;
  }

  void registerShadow(long address) {
    library.call(REGISTER_SHADOW, address);
  }

  void answer(long id, boolean value) {
    call("offloadprof_answer", id, value ? 1 : 0);
  }

  void reply(long id, byte[] bytes) {
    try (NativeMemory memory = new NativeMemory(c)) {
      call("offloadprof_reply", id, memory.copyOf(bytes), bytes.length);
    }
  }

  void watch(long id, List<Range> ranges, long deviceBuffer) {
    try (NativeMemory memory = new NativeMemory(c)) {
      long[] words =
          ranges.stream()
              .flatMapToLong(range -> LongStream.of(range.address(), range.size()))
              .toArray();
      call("offloadprof_watch", id, memory.words(words), ranges.size(), deviceBuffer);
    }
  }

  boolean pin(long id) {
    return call("offloadprof_pin", id) != 0;
  }

  void unpin(long id) {
    call("offloadprof_unpin", id);
  }

  /** The host memory that holds an unloaded object's ranges; empty if they could not be copied. */
  Optional<Range> saved(long id) {
    try (NativeMemory memory = new NativeMemory(c)) {
      long size = memory.words(0);
      long address = library.call("offloadprof_saved", id, size);
      return address == 0 ? Optional.empty() : Optional.of(new Range(address, c.word(size)));
    }
  }
}
