package dev.offloadprof.mock;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.mock.internal.ptx.SimulatorScript;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Arrays;
import java.util.List;

/**
 * A folder with the mock libraries, and the host copies of the kernels that they can run. A process
 * uses them if the folder is on its {@code LD_LIBRARY_PATH}, or if it opens them by path.
 */
public final class MockRuntimes {
  private static final String CORE = "libmockgpu.so";
  private static final String HSA = "libhsa-runtime64.so.1";
  private static final String HIP = "libamdhip64.so.6";
  private static final String CUDA = "libcuda.so.1";
  private static final String CODE_KEYS = "code-keys";

  private final Path folder;

  private MockRuntimes(Path folder) {
    this.folder = folder;
  }

  /** Unpacks all the libraries. Several processes may do so at once, into the same folder. */
  public static MockRuntimes unpack(Path folder) throws IOException {
    MockRuntimes mock = unpack(folder, List.of(CORE, CODE_KEYS, HSA, HIP, CUDA));
    install(SimulatorScript.text().getBytes(UTF_8), mock.folder.resolve("simulator"));
    return mock;
  }

  /** Unpacks only HIP and HSA, as on a machine without NVIDIA's driver. */
  public static MockRuntimes unpackHip(Path folder) throws IOException {
    return unpack(folder, List.of(CORE, CODE_KEYS, HSA, HIP));
  }

  private static MockRuntimes unpack(Path folder, List<String> names) throws IOException {
    MockRuntimes mock = new MockRuntimes(folder.toAbsolutePath());
    Files.createDirectories(mock.hostCopies());
    for (String name : names) {
      try (InputStream resource = MockRuntimes.class.getResourceAsStream("native/" + name)) {
        if (resource == null) {
          throw new IOException(name + " is not on the class path. Build mock-gpu with ./dev.");
        }
        install(resource.readAllBytes(), mock.folder.resolve(name));
      }
    }
    return mock;
  }

  /** Replaces a file without disturbing the processes that have it mapped. */
  static void install(byte[] content, Path file) throws IOException {
    if (Files.exists(file) && Arrays.equals(content, Files.readAllBytes(file))) {
      return;
    }
    Path temporary = Files.createTempFile(file.getParent(), "unpacking", ".tmp");
    Files.write(temporary, content);
    Files.setPosixFilePermissions(temporary, PosixFilePermissions.fromString("rwxr-xr-x"));
    Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
  }

  /** Adds {@code libamdhip64.so}, as ROCm's SDK does. LLVM's collector knows no other name. */
  public MockRuntimes withUnversionedHip() throws IOException {
    Path link = folder.resolve("libamdhip64.so");
    if (!Files.isSymbolicLink(link)) {
      Files.createSymbolicLink(link, Path.of(HIP));
    }
    return this;
  }

  public Path folder() {
    return folder;
  }

  public Path hip() {
    return folder.resolve(HIP);
  }

  public Path hsa() {
    return folder.resolve(HSA);
  }

  public Path cuda() {
    return folder.resolve(CUDA);
  }

  /** The library under the other three, which exports the {@code mock_gpu_} functions. */
  public Path core() {
    return folder.resolve(CORE);
  }

  Path codeKeys() {
    return folder.resolve(CODE_KEYS);
  }

  Path hostCopies() {
    return folder.resolve("host-copies");
  }
}
