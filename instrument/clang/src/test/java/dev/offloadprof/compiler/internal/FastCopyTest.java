package dev.offloadprof.compiler.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.compiler.internal.ir.IrFunction;
import dev.offloadprof.compiler.internal.ir.IrModule;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FastCopyTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        // start, step, the test that ends the loop; the counter's type, and whether it may overflow
        "0  | add i32 %i, 1     | eq i32 %next, 100 | i32 | false",
        "%n | lshr i32 %i, 1    | eq i32 %next, 0   | i32 | false",
        "%n | lshr i32 %i, 1    | eq i32 %next, 1   | i64 | true",
        "0  | add nsw i32 %i, 1 | eq i32 %next, %n  | i32 | true",
        "%n | add nsw i32 %i, 1 | eq i32 %next, 0   | i64 | true",
        "0  | add i32 %i, 1     | eq i32 %next, %n  | i64 | true",
        "0  | add nsw i32 %i, 0 | eq i32 %next, 1   | i64 | true"
      })
  void aLoopCountsIn32BitsOnlyIfItsTurnsAreBounded(
      String start, String step, String end, String type, boolean mayOverflow) {
    IrModule module = kernel(start, step, end, "");
    IrFunction function = module.functions().getFirst();

    FieldPlan plan =
        new FieldPlan(
            CounterGroup.mergeIn(function, new Calls(module)), new Loops(function), 16, 32);

    assertThat(plan.fields())
        .singleElement()
        .satisfies(
            field -> {
              assertThat(field.type()).isEqualTo(type);
              assertThat(field.mayOverflow()).isEqualTo(mayOverflow);
              assertThat(field.group().counters()).hasSize(2);
            });
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "call void asm sideeffect \"membar.gl;\", \"\"()                        | true",
        "call void asm sideeffect \"{ .reg .b32 t; again: }\", \"\"()           | true",
        "call void asm sideeffect \"st.shared::cta.b32 [a], 0;\", \"\"()        | true",
        "call void @llvm.trap()                                                 | true",
        "call void asm sideeffect \".reg .b32 t;\", \"\"()                      | false",
        "call void asm sideeffect \"again: membar.gl;\", \"\"()                 | false",
        "call void asm sideeffect \"{ .shared .b32 tile[64]; }\", \"\"()        | false",
        "%flag = load volatile i32, ptr @flag                                   | false"
      })
  void aBodyIsCopiedUnlessItCannotStandTwiceOrWaitsForTheHost(String code, boolean isCopied) {
    IrModule module = kernel("0", "add i32 %i, 1", "eq i32 %next, %n", code);

    CounterRewriter.rewrite(module, 16, true);

    assertThat(module.functions().getFirst().instructions().filter(each -> each.is("ret")))
        .hasSize(isCopied ? 2 : 1);
  }

  private static IrModule kernel(String start, String step, String end, String code) {
    return new IrModule(
        """
        define void @kernel(i32 %%n) {
          br label %%loop
        loop:
          %%i = phi i32 [ %s, %%0 ], [ %%next, %%loop ]
          call void @__llvm_profile_instrument_gpu(ptr @own, ptr null, i64 1)
          %%next = %s
          call void @__llvm_profile_instrument_gpu(ptr @of_a_helper, ptr null, i64 1)
          %%done = icmp %s
          %s
          br i1 %%done, label %%exit, label %%loop
        exit:
          ret void
        }
        """
            .formatted(start, step, end, code));
  }
}
