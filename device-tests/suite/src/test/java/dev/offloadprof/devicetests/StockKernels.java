package dev.offloadprof.devicetests;

import dev.offloadprof.compiler.CompileRequest;
import dev.offloadprof.compiler.KernelCompiler;
import dev.offloadprof.compiler.Mode;
import dev.offloadprof.devicetests.harness.Kernels;
import dev.offloadprof.devicetests.harness.TestGpu;
import dev.offloadprof.mock.HostCopy;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Path;

/** The example's kernels with a device runtime like LLVM's own in place of ours. */
final class StockKernels {
  private StockKernels() {}

  static String build(Path folder) throws IOException {
    CompileRequest request =
        CompileRequest.of(Kernels.SOURCE, Mode.COVERAGE, TestGpu.architecture());
    Path image = folder.resolve("stock.hsaco");
    KernelCompiler compiler =
        KernelCompiler.find().onFinalIr(ir -> HostCopy.build(TestGpu.mock(), ir));
    compiler.compileWithRuntime(
        request,
        Toolchain.inProject("device-tests/support/src/main/c/fixtures/stock_runtime.c"),
        image);
    return image.toString();
  }
}
