package dev.offloadprof.compiler.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.compiler.internal.ir.IrModule;
import org.junit.jupiter.api.Test;

class PtxFixesTest {
  private static final String LIST =
      "@llvm.global_ctors = appending global [%d x { i32, ptr, ptr }] [%s]";
  private static final String OURS =
      "{ i32, ptr, ptr } { i32 0, ptr @__llvm_profile_init.2, ptr null }";
  private static final String USERS = "{ i32, ptr, ptr } { i32 65535, ptr @prepare, ptr @table }";

  private static String fixed(String... constructors) {
    IrModule module =
        new IrModule(LIST.formatted(constructors.length, String.join(", ", constructors)));
    PtxFixes.apply(module);
    return module.text().strip();
  }

  @Test
  void onlyTheProfilesConstructorsAreRemoved() {
    assertThat(fixed(OURS, USERS, OURS)).isEqualTo(LIST.formatted(1, USERS));
    assertThat(fixed(OURS)).isEmpty();
  }

  @Test
  void renamesSymbolsAndLeavesStringsAlone() {
    String text =
        """
        $NAME = comdat any
        @NAME = global i64 0, comdat($NAME)
        @message = constant [13 x i8] c"@__profc_a.b\\00"
        define void @f() {
          store i64 1, ptr @NAME ; @__profc_a.b
          ret void
        }
        """;
    IrModule module = new IrModule(text.replace("NAME", "\"__profc_a (\\C3).b\""));

    PtxFixes.apply(module);

    assertThat(module.text()).isEqualTo(text.replace("NAME", "__profc_a$20$28$C3$29$2Eb"));
  }
}
