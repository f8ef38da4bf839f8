package dev.offloadprof.examples;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;

/** A C library whose functions take integers and pointers and return an error code. */
public final class NativeApi {
  /** Stands for the result parameter in {@link #get}. */
  public static final Object RESULT = new Object();

  /** JNA unloads a library that nothing refers to, and a GPU runtime must stay. */
  private static final Map<String, CLibrary> LOADED = new ConcurrentHashMap<>();

  private final CLibrary library;

  private NativeApi(CLibrary library) {
    this.library = library;
  }

  /** The first of these libraries that loads. */
  public static Optional<NativeApi> load(List<String> names) {
    for (String name : names) {
      Optional<CLibrary> library =
          Optional.ofNullable(LOADED.get(name)).or(() -> CLibrary.open(name));
      if (library.isPresent()) {
        LOADED.putIfAbsent(name, library.get());
        return library.map(NativeApi::new);
      }
    }
    return Optional.empty();
  }

  public boolean has(String function) {
    return library.find(function).isPresent();
  }

  /** Returns the error code. {@link CLibrary} says what an argument can be. */
  public int tryCall(String function, Object... arguments) {
    return CLibrary.call(
        library
            .find(function)
            .orElseThrow(() -> new IllegalStateException("Cannot call " + function)),
        arguments);
  }

  /** Throws unless the function succeeds. */
  public void call(String function, Object... arguments) {
    int code = tryCall(function, arguments);
    if (code != 0) {
      throw new IllegalStateException(function + " returned " + code);
    }
  }

  /** Calls the function, and returns the number that it stored in place of {@link #RESULT}. */
  public long get(String function, Object... arguments) {
    byte[] result = new byte[Long.BYTES];
    List<Object> filled = new ArrayList<>(List.of(arguments));
    Collections.replaceAll(filled, RESULT, result);
    call(function, filled.toArray());
    return ByteBuffer.wrap(result).order(ByteOrder.nativeOrder()).getLong();
  }
}
