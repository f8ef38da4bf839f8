package dev.offloadprof.codeobject;

import java.util.List;
import java.util.Optional;

/**
 * What an application hands to its GPU runtime: one code object, or a container of several. An
 * image is a view of the bytes that it was parsed from, which must not change while it is in use.
 */
public interface Image {
  Platform platform();

  /** The code objects, without entries for the host and those that a runtime must still compile. */
  List<CodeObject> codeObjects() throws CodeObjectException;

  /**
   * The code object that the runtime would load on a device.
   *
   * @param deviceArchitecture such as {@code gfx90a:sramecc+:xnack-} or {@code sm_90}
   * @throws CodeObjectException if none fits; the message lists what the image has
   */
  CodeObject select(String deviceArchitecture) throws CodeObjectException;

  /** The PTX that the CUDA driver would compile for a device if the image had no cubin for it. */
  default Optional<CodeObject> selectPtx(String deviceArchitecture) throws CodeObjectException {
    return Optional.empty();
  }

  /**
   * The architecture that {@link #select}'s code was built for, with any suffix as in {@code
   * sm_90a}; empty unless CUDA code fits. Nothing is unpacked.
   */
  default Optional<String> selectCudaTarget(String deviceArchitecture) {
    return Optional.empty();
  }
}
