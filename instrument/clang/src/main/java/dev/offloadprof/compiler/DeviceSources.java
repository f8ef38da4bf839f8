package dev.offloadprof.compiler;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.zip.CRC32;

/** The device runtime's sources, unpacked from the jar for clang to read. */
record DeviceSources(Path folder) {
  private static final List<String> FILES =
      List.of(
          "wave.h",
          "counting.h",
          "measured_copy.h",
          "fast_copy.h",
          "runtime.c",
          "convergent.h",
          "offloadprof_device.h",
          "sdk/hip6.h",
          "sdk/if-missing/curand_mtgp32_kernel.h",
          "no-sdk/offloadprof_kernel.h",
          "no-sdk/cuda_runtime.h",
          "no-sdk/hip/hip_runtime.h");

  /** Unpacks into a folder that outlives this process and is named after its content. */
  static DeviceSources inUserCache() throws IOException {
    CRC32 checksum = new CRC32();
    for (String file : FILES) {
      checksum.update(read(file));
    }
    Path folder = UserCache.folder().resolve("include-%08x".formatted(checksum.getValue()));
    try {
      return unpack(folder);
    } catch (IOException e) {
      throw new CompileException(
          "Cannot unpack the device runtime into %s (%s). Set XDG_CACHE_HOME to a writable folder."
              .formatted(folder, e),
          e);
    }
  }

  static DeviceSources unpack(Path folder) throws IOException {
    for (String file : FILES) {
      Path target = folder.resolve(file);
      byte[] content = read(file);
      // An untouched file keeps its time, so that make does not rebuild.
      if (!Files.exists(target) || !Arrays.equals(Files.readAllBytes(target), content)) {
        UserCache.write(target, content);
      }
    }
    return new DeviceSources(folder);
  }

  String path(String file) {
    return folder.resolve(file).toString();
  }

  private static byte[] read(String file) throws IOException {
    try (InputStream in = DeviceSources.class.getResourceAsStream("internal/sources/" + file)) {
      return Objects.requireNonNull(in, file).readAllBytes();
    }
  }
}
