package dev.offloadprof.mock.internal.ptx;

import dev.offloadprof.codeobject.images.Images;
import dev.offloadprof.format.RawProfile;
import dev.offloadprof.mock.internal.Launcher;
import dev.offloadprof.ptx.syntax.PtxModule;
import java.util.List;

/** The script through which the mock's libcuda starts {@link Simulator}. */
public final class SimulatorScript {
  private SimulatorScript() {}

  /** It names this Java, and the jars that this code came from. */
  public static String text() {
    return Launcher.script(
        List.of(Simulator.class, PtxModule.class, Images.class, RawProfile.class),
        List.of(),
        List.of());
  }
}
