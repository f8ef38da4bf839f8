package dev.offloadprof.compiler.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.compiler.internal.TallyPlan.Tally;
import dev.offloadprof.compiler.internal.ir.IrFunction;
import dev.offloadprof.compiler.internal.ir.IrModule;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TallyPlanTest {
  @ParameterizedTest
  @CsvSource({"511, false", "512, true", "%n, true", "-1, true", "0, true", "1000, true"})
  void testsForOverflowUnlessTheLoopIsKnownToBeShort(String limit, boolean tested) {
    assertThat(plan("loop", "", limit))
        .singleElement()
        .extracting(Tally::headers)
        .isEqualTo(tested ? Set.of(1) : Set.of());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%flag = load volatile i32, ptr @flag",
        "%flag = atomicrmw or ptr @flag, i32 0 monotonic, align 4",
        "%flag = call i32 asm sideeffect \"{\\0A\\09ld.global.acquire.gpu.b32 $0, [flag];}\", \"=r\"()"
      })
  void aLoopThatWaitsForTheHostCountsInMemory(String poll) {
    assertThat(plan("loop", poll, "%n")).isEmpty();
  }

  @Test
  void aLoopThatOnlyAddsAtomicallyDoesNotWait() {
    assertThat(plan("loop", "%old = atomicrmw add ptr @sum, i32 10 monotonic", "%n")).hasSize(1);
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "call void @llvm.amdgcn.endpgm()",
        "call void @llvm.amdgcn.s.sendmsghalt(i32 1, i32 0)",
        "call void @defined_elsewhere()",
        "call void asm sideeffect \"s_nop 0\\0A\\09S_ENDPGM_SAVED\", \"\"()",
        "call void asm sideeffect \".long 0xbfb00000\", \"\"()"
      })
  void aLoopThatMayEndItsWaveCountsInMemory(String call) {
    assertThat(plan("loop", call, "%n")).isEmpty();
  }

  @Test
  void assemblyThatOnlyComputesKeepsTheRegister() {
    assertThat(plan("loop", "%x = call i32 asm \"v_add_u32 $0, 1, 2\", \"=v\"()", "%n")).hasSize(1);
  }

  @Test
  void aLoopWithTwoEntriesCountsInMemory() {
    assertThat(plan("latch", "", "%n")).isEmpty();
  }

  private static List<Tally> plan(String secondEntry, String extra, String limit) {
    IrModule module =
        new IrModule(
            """
            target triple = "amdgcn-amd-amdhsa"
            define void @kernel(i32 %n, i1 %which) {
            entry:
              br i1 %which, label %loop, label %SECOND
            loop:
              %i = phi i32 [ 0, %entry ], [ %next, %latch ]
              call void @__llvm_profile_instrument_gpu(ptr @counter, ptr @uniform, i64 1)
              EXTRA
              br label %latch
            latch:
              %next = add i32 %i, 1
              %done = icmp eq i32 %next, LIMIT
              br i1 %done, label %exit, label %loop
            exit:
              ret void
            }
            """
                .replace("SECOND", secondEntry)
                .replace("EXTRA", extra)
                .replace("LIMIT", limit));
    IrFunction function = module.functions().getFirst();
    Calls calls = new Calls(module);
    return TallyPlan.choose(
        CounterGroup.mergeIn(function, calls),
        new Loops(function),
        calls.allowsRegisters(function) ? 16 : 0);
  }
}
