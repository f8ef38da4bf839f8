package dev.offloadprof.devicetests.harness;

import static dev.offloadprof.examples.NativeApi.RESULT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.offloadprof.examples.Gpu;
import dev.offloadprof.examples.NativeApi;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;

/**
 * The parts of the CUDA driver that {@link Gpu} lacks; its launches and copies also work with HIP.
 * Its memory lasts as long as the JVM.
 */
public record Driver(NativeApi api) {
  private static final int PTX_INPUT = 1;

  /** The ways in which an application can bring an image to the GPU. */
  public enum Loading {
    MODULE_DATA,
    MODULE_DATA_EX,
    MODULE_FILE,
    MODULE_FAT_BINARY,
    LIBRARY_DATA,
    LIBRARY_FILE,
    LINK_DATA,
    LINK_FILE
  }

  /** A launch's workgroups and their size, along up to three axes. */
  public record Shape(List<Integer> grid, List<Integer> workgroup) {
    public static Shape of(int workgroups, int threads) {
      return new Shape(List.of(workgroups), List.of(threads));
    }
  }

  public static Driver of(Session session) {
    return new Driver(session.gpu().api());
  }

  /** Returns the module. Only a link takes several images, which must be PTX. */
  public long load(Loading way, String... images) throws IOException {
    String path = images[0];
    return switch (way) {
      case MODULE_DATA -> api.get("cuModuleLoadData", RESULT, contents(path));
      case MODULE_DATA_EX -> api.get("cuModuleLoadDataEx", RESULT, contents(path), 0, 0, 0);
      case MODULE_FILE -> api.get("cuModuleLoad", RESULT, path);
      case MODULE_FAT_BINARY -> api.get("cuModuleLoadFatBinary", RESULT, contents(path));
      case LIBRARY_DATA ->
          moduleOf(api.get("cuLibraryLoadData", RESULT, contents(path), 0, 0, 0, 0, 0, 0));
      case LIBRARY_FILE ->
          moduleOf(api.get("cuLibraryLoadFromFile", RESULT, path, 0, 0, 0, 0, 0, 0));
      case LINK_DATA, LINK_FILE -> link(way == Loading.LINK_FILE, images);
    };
  }

  private long moduleOf(long library) {
    return api.get("cuLibraryGetModule", RESULT, library);
  }

  private long link(boolean fromFiles, String... images) throws IOException {
    long link = api.get("cuLinkCreate_v2", 0, 0, 0, RESULT);
    for (String image : images) {
      if (fromFiles) {
        api.call("cuLinkAddFile_v2", link, PTX_INPUT, image, 0, 0, 0);
      } else {
        MemorySegment text = contents(image);
        api.call("cuLinkAddData_v2", link, PTX_INPUT, text, text.byteSize(), "part", 0, 0, 0);
      }
    }
    long cubin = api.get("cuLinkComplete", link, RESULT, Arena.global().allocate(JAVA_LONG));
    long module = api.get("cuModuleLoadData", RESULT, cubin);
    api.call("cuLinkDestroy", link);
    return module;
  }

  /** With a NUL at the end, which PTX needs. */
  public static MemorySegment contents(String file) throws IOException {
    byte[] bytes = Files.readAllBytes(Path.of(file));
    return Arena.global()
        .allocate(bytes.length + 1L, Long.BYTES)
        .copyFrom(MemorySegment.ofArray(bytes));
  }

  public long function(long module, String name) {
    return api.get(named("cuModuleGetFunction", "hipModuleGetFunction"), RESULT, module, name);
  }

  private String named(String inCuda, String inHip) {
    return api.has(inCuda) ? inCuda : inHip;
  }

  /** Starts a kernel whose parameters are pointers and integers, and does not wait for it. */
  public void launch(long function, Shape shape, long... arguments) {
    launch(named("cuLaunchKernel", "hipModuleLaunchKernel"), function, shape, 0, arguments);
  }

  /** The same through another launch function, or on a stream. */
  public void launch(String launcher, long function, Shape shape, long stream, long... arguments) {
    long[] pointers =
        Arrays.stream(arguments)
            .map(value -> Arena.global().allocateFrom(JAVA_LONG, value).address())
            .toArray();
    api.call(
        launcher,
        function,
        axis(shape.grid, 0),
        axis(shape.grid, 1),
        axis(shape.grid, 2),
        axis(shape.workgroup, 0),
        axis(shape.workgroup, 1),
        axis(shape.workgroup, 2),
        0,
        stream,
        Arena.global().allocateFrom(JAVA_LONG, pointers),
        0);
  }

  private static int axis(List<Integer> sizes, int axis) {
    return axis < sizes.size() ? sizes.get(axis) : 1;
  }

  /** Waits for the kernels, and copies device memory. */
  public MemorySegment read(long address, long bytes) {
    MemorySegment copy = Arena.ofAuto().allocate(bytes, Long.BYTES);
    api.call(named("cuMemcpyDtoH_v2", "hipMemcpyDtoH"), copy, address, bytes);
    return copy;
  }

  public int[] readInts(long address, int count) {
    return read(address, (long) count * Integer.BYTES).toArray(JAVA_INT);
  }

  public long[] readGlobal(long module, String name) {
    MemorySegment size = Arena.global().allocate(JAVA_LONG);
    long address = api.get("cuModuleGetGlobal_v2", RESULT, size, module, name);
    return read(address, size.get(JAVA_LONG, 0)).toArray(JAVA_LONG);
  }

  public long upload(int[] values) {
    MemorySegment host = Arena.ofAuto().allocateFrom(JAVA_INT, values);
    long address = api.get(named("cuMemAlloc_v2", "hipMalloc"), RESULT, host.byteSize());
    api.call(named("cuMemcpyHtoD_v2", "hipMemcpyHtoD"), address, host, host.byteSize());
    return address;
  }
}
