package dev.offloadprof.compiler.internal;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class PtxFixesTest {
  private static final String LIST =
      "@llvm.global_ctors = appending global [%d x { i32, ptr, ptr }] [%s]";
  private static final String OURS =
      "{ i32, ptr, ptr } { i32 0, ptr @__llvm_profile_init.2, ptr null }";
  private static final String USERS = "{ i32, ptr, ptr } { i32 65535, ptr @prepare, ptr @table }";

  private static String fixed(String... constructors) {
    IrModule module =
        IrModule.parse(LIST.formatted(constructors.length, String.join(", ", constructors)));
    PtxFixes.apply(module);
    return module.text().strip();
  }

  @Test
  void onlyTheProfilesConstructorsAreRemoved() {
    assertThat(fixed(OURS, USERS, OURS)).isEqualTo(LIST.formatted(1, USERS));
    assertThat(fixed(OURS)).isEmpty();
  }
}
