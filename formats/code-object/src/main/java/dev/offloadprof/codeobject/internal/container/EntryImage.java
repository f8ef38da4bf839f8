package dev.offloadprof.codeobject.internal.container;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.Image;
import dev.offloadprof.codeobject.Platform;
import dev.offloadprof.codeobject.internal.code.TargetedCodeObject;
import dev.offloadprof.codeobject.internal.io.Limits;
import dev.offloadprof.codeobject.internal.target.CudaTarget;
import dev.offloadprof.codeobject.internal.target.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** An image as a list of entries, each of which is unpacked only when it is asked for. */
record EntryImage(Platform platform, List<Entry> entries) implements Image {
  /** A code object, or code in another form that only a runtime can finish. */
  interface Entry {
    Target target();

    CodeObject open() throws CodeObjectException;

    /** The heap that opening it takes. */
    default long decompressedBytes() throws CodeObjectException {
      return 0;
    }
  }

  static Image of(TargetedCodeObject codeObject) {
    return new EntryImage(codeObject.platform(), List.of(new Only(codeObject)));
  }

  @Override
  public List<CodeObject> codeObjects() throws CodeObjectException {
    List<Entry> finished = new ArrayList<>();
    long total = 0;
    for (Entry entry : entries) {
      if (!(entry.target() instanceof Target.Intermediate)) {
        finished.add(entry);
        total += entry.decompressedBytes();
      }
    }
    Limits.checkHeap(total, "the decompressed image");
    List<CodeObject> codeObjects = new ArrayList<>();
    for (Entry entry : finished) {
      codeObjects.add(entry.open());
    }
    return List.copyOf(codeObjects);
  }

  @Override
  public CodeObject select(String deviceArchitecture) throws CodeObjectException {
    Entry best = bestFor(deviceArchitecture, false);
    if (best == null) {
      StringJoiner targets = new StringJoiner(", ").setEmptyValue("no device code");
      for (Entry entry : entries) {
        targets.add(entry.target().toString());
      }
      throw new CodeObjectException(
          "the image has no code object for "
              + deviceArchitecture
              + "; it has "
              + targets
              + "; compile for the device's architecture");
    }
    return best.open();
  }

  @Override
  public Optional<CodeObject> selectPtx(String deviceArchitecture) throws CodeObjectException {
    Entry best = bestFor(deviceArchitecture, true);
    return best == null ? Optional.empty() : Optional.of(best.open());
  }

  @Override
  public Optional<String> selectCudaTarget(String deviceArchitecture) {
    Entry best = bestFor(deviceArchitecture, false);
    return best != null && best.target() instanceof CudaTarget target
        ? Optional.of(target.architecture())
        : Optional.empty();
  }

  private @Nullable Entry bestFor(String deviceArchitecture, boolean onlyPtx) {
    Entry best = null;
    int bestFit = Target.NO_FIT;
    for (Entry entry : entries) {
      int fit = entry.target().fit(deviceArchitecture);
      boolean isPtx = entry.target() instanceof CudaTarget target && target.isPtx();
      if (fit > bestFit && (isPtx || !onlyPtx)) {
        best = entry;
        bestFit = fit;
      }
    }
    return best;
  }

  private record Only(TargetedCodeObject open) implements Entry {
    @Override
    public Target target() {
      return open.target();
    }
  }
}
