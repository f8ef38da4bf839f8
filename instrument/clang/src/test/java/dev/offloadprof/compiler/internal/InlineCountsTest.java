package dev.offloadprof.compiler.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offloadprof.compiler.internal.ir.IrModule;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Shapes that an optimiser makes only now and then, and clang 18's MC/DC. */
class InlineCountsTest {
  private static final String UNIT =
      """
      @__profc_a = addrspace(1) global [1 x i64] zeroinitializer
      @__profc_b = addrspace(1) global [1 x i64] zeroinitializer
      @__profbm_a = addrspace(1) global [2 x i8] zeroinitializer

      define void @f(i1 %0, i64 %1, ptr %own) #0 {
        %3 = atomicrmw add ptr addrspace(1) @__profc_a, i64 1 monotonic, align 8
        br i1 %0, label %4, label %5

      4:
        br label %5

      5:
        %6 = phi ptr addrspace(1) [ @__profc_a, %2 ], [ @__profc_b, %4 ]
        %7 = atomicrmw add ptr addrspace(1) %6, i64 %1 monotonic, align 8
        %8 = atomicrmw add ptr %own, i64 1 monotonic, align 8
        %9 = add i64 %1, ptrtoint (ptr addrspace(1) @__profbm_a to i64)
        %10 = inttoptr i64 %9 to ptr
        %11 = load i8, ptr %10, align 1
        %12 = or i8 %11, 4
        store i8 %12, ptr %10, align 1
        store i8 %12, ptr %own, align 1
        ret void
      }

      attributes #0 = { nounwind }
      """;

  @Test
  void followsComputedAddressesAndLeavesTheKernelsOwnAlone(@TempDir Path folder)
      throws IOException {
    IrModule module = new IrModule(UNIT);

    InlineCounts.toCalls(module);
    Sampling.guard(module, 2);
    String once = module.text();
    InlineCounts.toCalls(module);
    Sampling.guard(module, 2);

    assertThat(module.text()).isEqualTo(once);
    assertThat(once)
        .contains("ptr null, i64 %1)", "@__offloadprof_set_bits(ptr %10, i8 %12)")
        .contains("atomicrmw add ptr %own", "store i8 %12, ptr %own")
        .doesNotContain("atomicrmw add ptr addrspace(1)", "store i8 %12, ptr %10");
    // The assembler checks the numbering, and that the phi names the blocks that now lead to it.
    Command.of(Toolchain.llvm(17, "llvm-as"), Files.writeString(folder.resolve("f.ll"), once))
        .succeed();
  }

  @Test
  void refusesAStoreToSeveralBytesOfABitmap() {
    IrModule module = new IrModule(UNIT.replace("store i8 %12, ptr %10", "store i16 1, ptr %10"));

    assertThatThrownBy(() -> InlineCounts.toCalls(module))
        .hasMessageContaining("-fno-coverage-mcdc");
  }
}
