package dev.offloadprof.compiler.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.compiler.internal.ir.IrModule;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CounterRewriterTest {
  private static final String FLUSH = "call void @__offloadprof_flush_block(";

  @ParameterizedTest
  @ValueSource(
      strings = {
        "call void @llvm.trap()",
        "call void asm sideeffect \"exit;\", \"\"()",
        "call void asm sideeffect \"{\\0A\\09exit;\\0A}\", \"\"()",
        "call void asm sideeffect \"@p ret;\", \"\"()",
        "call void asm sideeffect \"call.uni leave, ();\", \"\"()",
        "callbr void asm sideeffect \"exit;\", \"!i\"() to label %exit [label %exit]",
        "call void @defined_elsewhere()",
        "call void @\"defined (else, where)\"()",
        "call void @llvm.nvvm.of.a.later.release()",
        "call void @serve()",
        "call void @spin()",
        "call void %pointer()"
      })
  void flushesBeforeWhatMayNotReturn(String instruction) {
    assertThat(rewrittenExit(instruction))
        .satisfiesExactly(
            line -> assertThat(line).contains("@__offloadprof_lanes"),
            line -> assertThat(line).contains(FLUSH),
            line -> assertThat(line).contains(instruction),
            line -> assertThat(line).contains("ret void"));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%stop = call i1 @peek()",
        "call void @marked()",
        "%x = load i32, ptr @\"not a call void %pointer()\"",
        "call void @llvm.nvvm.barrier.cta.sync.aligned.all(i32 0)",
        "call void asm sideeffect \"membar.gl;\", \"\"()"
      })
  void doesNotFlushBeforeWhatReturns(String instruction) {
    assertThat(rewrittenExit(instruction).getFirst()).contains(instruction);
  }

  @Test
  void aFlushAsksAnewWhichLanesAreActive() {
    List<String> exit =
        rewrittenExit(
            "call void @__llvm_profile_instrument_gpu(ptr @counter, ptr @uniform, i64 1)\n"
                + "  %quotient = udiv i64 7, %n");

    assertThat(String.join("\n", exit)).containsSubsequence("udiv", "@__offloadprof_lanes", FLUSH);
  }

  @Test
  void theIndexInACountersAddressIsNotItsStep() {
    String call =
        "call void @__llvm_profile_instrument_gpu("
            + "ptr getelementptr (i64, ptr @counter, i64 1), "
            + "ptr getelementptr (i64, ptr @uniform, i64 1), i64 5)";

    assertThat(rewrittenExit(call).getFirst()).endsWith(call);
  }

  @Test
  void rewritesTheCountersOfAFileWithAPercentSignInItsName() {
    String addresses = "ptr @\"__profc_100%.cu_f\", ptr @\"uniform_100%.cu_f\"";

    assertThat(
            rewritten("call void @__llvm_profile_instrument_gpu(" + addresses + ", i64 1)").text())
        .contains("call void @__offloadprof_count_block", "{ " + addresses + " }");
  }

  /** The block after a loop that counts in a register. */
  private static List<String> rewrittenExit(String code) {
    return rewritten(code).functions().getFirst().blocks().getLast().instructions().stream()
        .map(Object::toString)
        .toList();
  }

  private static IrModule rewritten(String code) {
    IrModule module =
        new IrModule(
            """
            define void @kernel(i64 %n, ptr %pointer) {
              br label %loop
            loop:
              %i = phi i64 [ 0, %0 ], [ %next, %loop ]
              call void @__llvm_profile_instrument_gpu(ptr @counter, ptr @uniform, i64 1)
              %next = add i64 %i, 1
              %done = icmp eq i64 %next, %n
              br i1 %done, label %exit, label %loop
            exit:
              CODE
              ret void
            }
            define i1 @peek() {
              %stop = load volatile i1, ptr @flag
              ret i1 %stop
            }
            define void @serve() {
              br label %loop
            loop:
              %stop = call i1 @peek()
              br i1 %stop, label %exit, label %loop
            exit:
              ret void
            }
            declare void @marked() #1
            attributes #1 = { nounwind willreturn }
            define void @spin() {
              br label %loop
            loop:
              br label %loop
            }
            """
                .replace("CODE", code));
    CounterRewriter.rewrite(module, 16, false);
    return module;
  }
}
