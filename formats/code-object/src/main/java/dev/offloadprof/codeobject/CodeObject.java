package dev.offloadprof.codeobject;

import dev.offloadprof.codeobject.rewritten.CounterMap;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** The code for one architecture: an ELF file, PTX or a cubin. Parts are read when asked for. */
public interface CodeObject {
  /**
   * A copy of the code, unbundled, decompressed and without padding, so the same whichever image it
   * came in.
   *
   * @throws CodeObjectException if the Java heap is too small for it
   */
  byte[] bytes() throws CodeObjectException;

  /** The usual extension of such a file, without the dot: hsaco, ptx, cubin or elf. */
  String fileExtension();

  default boolean isPtx() {
    return false;
  }

  /** {@code amdgcn-amd-amdhsa}, {@code nvptx64-nvidia-cuda}, or {@code host}. */
  String triple();

  /**
   * The processor without features, such as {@code gfx90a} or {@code sm_90}; fit for a file name.
   */
  String architecture();

  /** The GNU build id, or for NVIDIA the one that our compiler gave it. No bytes if it has none. */
  byte[] buildId();

  /** The major version of the newest clang that the code object names. */
  OptionalInt compilerMajorVersion();

  /** Whether that clang was built before its release, as AMD's are, and may lack its changes. */
  default boolean compilerIsSnapshot() {
    return false;
  }

  /**
   * Reads the profile layout; empty if the code is not instrumented. Keep the result, since each
   * call reads it anew.
   *
   * @throws CodeObjectException if the layout is unknown or damaged
   */
  Optional<Instrumentation> instrumentation() throws CodeObjectException;

  /** The coverage mapping; empty unless the code was built with {@code -fcoverage-mapping}. */
  Optional<CoverageSections> coverage() throws CodeObjectException;

  /** What the counters of rewritten PTX mean: a map for each module that went into this code. */
  default List<CounterMap> counterMaps() throws CodeObjectException {
    return List.of();
  }

  /** The lines of {@code SourceChecksums} that our compiler leaves in a coverage build. */
  default List<String> sourceChecksums() throws CodeObjectException {
    return List.of();
  }

  /** The lines of each {@code WaveMap} that our compiler leaves in a coverage build. */
  default List<String> waveMaps() throws CodeObjectException {
    return List.of();
  }

  /** The kernels of a cubin. Other code objects do not say. */
  default List<String> cubinKernels() throws CodeObjectException {
    return List.of();
  }

  /** A hash of an image or of {@link #bytes}, which is the same in every process. */
  static long fingerprint(byte[] bytes) {
    try {
      return ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(bytes)).getLong();
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM must have SHA-256", e);
    }
  }
}
