package dev.offloadprof.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.Instrumentation;
import dev.offloadprof.codeobject.InstrumentedFunction;
import dev.offloadprof.codeobject.images.Images;
import dev.offloadprof.codeobject.internal.nvptx.RewrittenLayout;
import dev.offloadprof.format.AtomicFile;
import dev.offloadprof.format.CodeProfile;
import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.format.RawFunction;
import dev.offloadprof.format.RawProfile;
import dev.offloadprof.format.RawProfileWriter;
import dev.offloadprof.ptx.PtxRewriter;
import dev.offloadprof.ptx.RewriteRequest;
import dev.offloadprof.testing.CudaToolkit;
import dev.offloadprof.testing.LinesOnCpu;
import dev.offloadprof.testing.ptx.PtxMachine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** Rewrites nvcc's PTX, runs it on the CPU, and leaves the code and its profile in a folder. */
final class PtxRun {
  private final Path code;
  private final PtxMachine machine;

  PtxRun(Path folder, Path source, RewriteRequest request, Object... nvccFlags) throws IOException {
    code =
        CudaToolkit.ptx(source, Files.createDirectories(folder).resolve("kernels.ptx"), nvccFlags);
    Files.write(code, PtxRewriter.of(Files.readAllBytes(code)).rewrite(request));
    machine = new PtxMachine(Files.readString(code));
  }

  /** Runs what {@link LinesOnCpu} does, and returns the profile. */
  static Path ofLines(Path folder, RewriteRequest request, Object... nvccFlags) throws IOException {
    PtxRun run = new PtxRun(folder, LinesOnCpu.SOURCE, request, nvccFlags);
    LinesOnCpu.KERNELS.forEach(
        kernel -> run.launch(kernel, LinesOnCpu.THREADS / 8, 8, LinesOnCpu.N));
    return run.write();
  }

  PtxRun launch(String kernel, int workgroups, int threads, int n) {
    machine.launch(kernel, workgroups, threads, machine.addressOf("buffer"), n);
    return this;
  }

  Path write() throws IOException {
    RawProfile raw = raw();
    Path profile = code.resolveSibling("run.profraw");
    AtomicFile.write(profile, channel -> RawProfileWriter.write(raw, channel));
    return profile;
  }

  /** As a snapshot has it. */
  CodeProfile inMemory() throws IOException {
    ProfileInfo info = ProfileInfo.read("offloadprof-info 1\ndevice Interpreter\n".getBytes(UTF_8));
    return new CodeProfile("run.profraw", raw(), info, Files.readAllBytes(code));
  }

  private RawProfile raw() throws IOException {
    CodeObject object = Images.read(code).codeObjects().getFirst();
    Instrumentation layout = object.instrumentation().orElseThrow();
    List<RawFunction> functions =
        layout.functions().stream().map(InstrumentedFunction::raw).toList();
    long[] counts =
        machine.read(
            machine.addressOf(RewrittenLayout.counters(object.counterMaps().getFirst().id())),
            functions.stream().mapToInt(RawFunction::counterCount).sum(),
            Long.BYTES);
    return new RawProfile(
        layout.rawVersion(),
        layout.flags(),
        functions,
        layout.names(),
        new byte[0],
        32,
        1,
        counts,
        null,
        new byte[0]);
  }
}
