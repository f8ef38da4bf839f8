package dev.offloadprof.codeobject.internal.code;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.CoverageSections;
import dev.offloadprof.codeobject.Instrumentation;
import dev.offloadprof.codeobject.Platform;
import dev.offloadprof.codeobject.internal.io.Bytes;
import dev.offloadprof.codeobject.internal.layout.ProfileSymbols;
import dev.offloadprof.codeobject.internal.nvptx.NvptxProfile;
import dev.offloadprof.codeobject.internal.nvptx.PtxGlobals;
import dev.offloadprof.codeobject.internal.nvptx.PtxTokens;
import dev.offloadprof.codeobject.internal.target.CudaTarget;
import dev.offloadprof.codeobject.internal.target.Target;
import dev.offloadprof.codeobject.rewritten.CounterMap;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;

/** PTX text, which the CUDA driver compiles when it is loaded. */
public final class PtxCodeObject implements TargetedCodeObject {
  static final String TRIPLE = "nvptx64-nvidia-cuda";

  private final Bytes text;
  private final CudaTarget target;

  private PtxCodeObject(Bytes text, CudaTarget target) {
    this.text = text;
    this.target = target;
  }

  /** PTX starts with a directive, after white space and comments. */
  public static boolean canStartWith(int firstByte) {
    return " \t\r\n/.".indexOf(firstByte) >= 0;
  }

  /** Takes the text up to its NUL, if it has one. */
  public static TargetedCodeObject parse(Bytes padded) throws CodeObjectException {
    Bytes text = padded.read(0, padded.textLength(), "the PTX");
    PtxTokens tokens = new PtxTokens(text);
    if (tokens.accept(".version") && tokens.advance() && tokens.accept(".target")) {
      do {
        Optional<CudaTarget> target = CudaTarget.parse(tokens.take(), true);
        if (target.isPresent()) {
          return new PtxCodeObject(text, target.get());
        }
      } while (tokens.accept(","));
    }
    throw new CodeObjectException(
        "this is not a code object: it is text, but does not start with PTX's .version and .target");
  }

  @Override
  public Platform platform() {
    return Platform.CUDA;
  }

  @Override
  public Target target() {
    return target;
  }

  @Override
  public byte[] bytes() throws CodeObjectException {
    return text.copy("a copy of the PTX");
  }

  @Override
  public String fileExtension() {
    return "ptx";
  }

  @Override
  public boolean isPtx() {
    return true;
  }

  @Override
  public String triple() {
    return TRIPLE;
  }

  @Override
  public String architecture() {
    return target.architecture();
  }

  @Override
  public byte[] buildId() {
    return NvptxProfile.buildIdIn(text);
  }

  @Override
  public OptionalInt compilerMajorVersion() {
    return OptionalInt.empty();
  }

  @Override
  public Optional<Instrumentation> instrumentation() throws CodeObjectException {
    return text.indexOf(ProfileSymbols.PACKED, 0) < 0
            && text.indexOf(ProfileSymbols.RECORD, 0) < 0
            && !isRewritten()
        ? Optional.empty()
        : new NvptxProfile(PtxGlobals.read(text)).instrumentation();
  }

  @Override
  public Optional<CoverageSections> coverage() throws CodeObjectException {
    return new NvptxProfile(PtxGlobals.read(text)).coverage();
  }

  @Override
  public List<CounterMap> counterMaps() throws CodeObjectException {
    return isRewritten() ? new NvptxProfile(PtxGlobals.read(text)).counterMaps() : List.of();
  }

  @Override
  public List<String> sourceChecksums() throws CodeObjectException {
    return lines(ProfileSymbols.SOURCES);
  }

  @Override
  public List<String> waveMaps() throws CodeObjectException {
    return lines(ProfileSymbols.WAVE_MAP);
  }

  private List<String> lines(String prefix) throws CodeObjectException {
    return text.indexOf(prefix, 0) < 0
        ? List.of()
        : new NvptxProfile(PtxGlobals.read(text)).lines(prefix);
  }

  private boolean isRewritten() {
    return text.indexOf(ProfileSymbols.REWRITTEN, 0) >= 0;
  }
}
