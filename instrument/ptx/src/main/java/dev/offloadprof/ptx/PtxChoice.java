package dev.offloadprof.ptx;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.Image;
import java.util.List;
import java.util.Optional;

/**
 * Finds the PTX in an image that is the same program as the code that would run. PTX for an older
 * GPU may not be: {@code __CUDA_ARCH__} selects other code in it, and the host may rely on which.
 */
public final class PtxChoice {
  private PtxChoice() {}

  /**
   * The one PTX that serves all these GPUs, such as {@code sm_90}. Whether a cubin was assembled
   * from it, only the driver can tell.
   */
  public static CodeObject standIn(Image image, List<String> devices) throws CodeObjectException {
    CodeObject chosen = null;
    for (String device : devices) {
      Optional<CodeObject> ptx = image.selectPtx(device);
      String running = image.selectCudaTarget(device).orElse(device);
      if (ptx.isEmpty()) {
        throw new CodeObjectException(
            "it has no PTX for "
                + device
                + ", only machine code; compile it with "
                + flagFor(running));
      }
      String target = ptx.get().architecture();
      boolean runsSpecialCode = !Character.isDigit(running.charAt(running.length() - 1));
      if (runsSpecialCode && !running.equals(target)) {
        throw builtFromOtherPtx(running, target);
      } else if (chosen != null && !chosen.architecture().equals(target)) {
        throw new CodeObjectException(
            "this machine's GPUs need different PTX of it; show the application only one kind, with"
                + " CUDA_VISIBLE_DEVICES");
      }
      chosen = ptx.get();
    }
    if (chosen == null) {
      throw new CodeObjectException("the driver did not name the GPU's architecture");
    }
    return chosen;
  }

  public static CodeObjectException builtFromOtherPtx(String running, String ptx) {
    return new CodeObjectException(
        "its machine code is for %s but its PTX for %s, which may be other code; compile it with %s"
            .formatted(running, ptx, flagFor(running)));
  }

  private static String flagFor(String architecture) {
    String virtual = architecture.replace("sm_", "compute_");
    return "-gencode arch=" + virtual + ",code=" + virtual + " too";
  }
}
