package dev.offloadprof.nativelib;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Calls C functions and reads native memory. Pointers are plain numbers here. */
public final class Native {
  /** How many handles {@link #handleCollector} keeps. */
  public static final int MOST_HANDLES = 1024;

  /** The functions of the C library that are used. */
  enum Libc {
    CALLOC,
    FREE,
    STRLEN,
    DLOPEN,
    DLSYM,
    DLERROR
  }

  private static @Nullable Native instance;

  private final Bridge bridge;

  // All are looked up at once: later, a hook may be waiting under the dynamic linker's lock.
  private final Map<Libc, Long> libc = new EnumMap<>(Libc.class);

  private Native(Bridge bridge) throws IOException {
    this.bridge = bridge;
    for (Libc function : Libc.values()) {
      String name = function.name().toLowerCase(Locale.ROOT);
      long address = bridge.findInLibc(name);
      if (address == 0) {
        throw new IOException("This system's C library has no " + name);
      }
      libc.put(function, address);
    }
  }

  /** As {@link #open(Path)}, in the folder that the system properties name. */
  public static Native open() throws IOException {
    String temporary = System.getProperty("java.io.tmpdir", "/tmp");
    return open(Path.of(System.getProperty("offloadprof.native-dir", temporary)));
  }

  /**
   * The one instance.
   *
   * @param unpackUnder where to put a library while it is loaded; must allow execution
   * @throws IllegalCallerException if the JVM denies native access
   */
  public static synchronized Native open(Path unpackUnder) throws IOException {
    if (instance == null) {
      instance = new Native(Bridges.open(unpackUnder));
    }
    return instance;
  }

  /** Calls a function of up to 11 integers or pointers. Cast a result that is an int. */
  public long call(long function, long... arguments) {
    Objects.checkIndex(arguments.length, Bridge.MOST_ARGUMENTS + 1);
    return bridge.call(function, arguments);
  }

  long call(Libc function, long... arguments) {
    return call(requireNonNull(libc.get(function)), arguments);
  }

  /** Frees what C code allocated with {@code malloc}. */
  public void free(long address) {
    call(Libc.FREE, address);
  }

  /**
   * A callback {@code int collect(uint64_t handle, uint64_t *list)} for C functions that iterate.
   * The list's first word counts the handles that follow it.
   */
  public long handleCollector() {
    return bridge.handleCollector();
  }

  /** The memory itself, and not a copy. */
  public ByteBuffer view(long address, long size) {
    return size == 0
        ? ByteBuffer.allocate(0)
        : bridge.view(address, Math.toIntExact(size)).order(ByteOrder.nativeOrder());
  }

  public long word(long address) {
    return view(address, Long.BYTES).getLong();
  }

  public byte[] bytes(long address, long size) {
    byte[] bytes = new byte[Math.toIntExact(size)];
    view(address, size).get(bytes);
    return bytes;
  }

  /** A string that ends in a NUL. */
  public String text(long address) {
    return new String(bytes(address, call(Libc.STRLEN, address)), UTF_8);
  }
}
