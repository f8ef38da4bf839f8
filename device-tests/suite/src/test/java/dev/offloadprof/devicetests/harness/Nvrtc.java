package dev.offloadprof.devicetests.harness;

import static dev.offloadprof.examples.NativeApi.RESULT;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.offloadprof.examples.NativeApi;
import dev.offloadprof.testing.CudaToolkit;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Collection;
import java.util.List;
import java.util.Map;

/** One program of the real NVRTC, which is loaded by its path at the first use, as bindings do. */
public record Nvrtc(NativeApi api, long program) {
  /** {@code name} may be null. */
  public static Nvrtc compile(
      String source, String name, Map<String, String> headers, String... options) {
    NativeApi api =
        NativeApi.load(List.of(CudaToolkit.library("libnvrtc").toString())).orElseThrow();
    long program =
        api.get(
            "nvrtcCreateProgram",
            RESULT,
            source,
            name == null ? MemorySegment.NULL : name,
            headers.size(),
            strings(headers.values()),
            strings(headers.keySet()));
    api.call("nvrtcCompileProgram", program, options.length, strings(List.of(options)));
    return new Nvrtc(api, program);
  }

  /** {@code what} is PTX, CUBIN or ProgramLog. */
  public byte[] get(String what) {
    MemorySegment bytes =
        Arena.ofAuto().allocate(api.get("nvrtcGet" + what + "Size", program, RESULT));
    api.call("nvrtcGet" + what, program, bytes);
    return bytes.toArray(JAVA_BYTE);
  }

  /** The same, after which the program is destroyed. */
  public byte[] take(String what) {
    byte[] bytes = get(what);
    api.call("nvrtcDestroyProgram", Arena.global().allocateFrom(JAVA_LONG, program));
    return bytes;
  }

  /** A C array of strings. */
  public static MemorySegment strings(Collection<String> texts) {
    long[] pointers =
        texts.stream().mapToLong(text -> Arena.global().allocateFrom(text).address()).toArray();
    return Arena.global().allocateFrom(JAVA_LONG, pointers);
  }
}
