package dev.offloadprof.compiler.internal.ir;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.tuple;

import dev.offloadprof.compiler.internal.ir.Entity.Kind;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class IrModuleTest {
  private static final String AWKWARD =
      """
      ; A comment with an open " and (
      source_filename = "define void @no() {"
      target triple = "amdgcn-amd-amdhsa"

      %"struct.a, b" = type <{ i8, [2 x i32] }>
      $"f (x)" = comdat any
      @text = constant [12 x i8] c"} ; @f( \\22 \\\\\\00" ; @g = global
      @other = alias void (i32), ptr @"f (x)"

      ; Function Attrs: nounwind
      define void @"f (x)"(i32 %"n, m") #0 personality ptr @"caf\\C3\\A9\\5C41" {
        switch i32 %"n, m", label %cleanup [
          i32 0, label %"case ]"   ; label %comment
          i32 1, label %cleanup
        ], !prof !0

      "case ]":                                         ; preds = %0
          #dbg_value(i32 %"n, m", !0, !DIExpression(DW_OP_constu, 1), !0)
        invoke void asm "bra label %nowhere; }", ""()
                to label %cleanup unwind label %pad

      pad:
        %caught = landingpad { ptr, i32 }
                cleanup
                catch ptr null
        unreachable

      cleanup:
        ret void
      }

      declare range(i32 0, 9) i32 @"caf\\C3\\A9\\5C41"(ptr, ...)
      attributes #0 = { nounwind "key"="willreturn }" }
      !0 = !{!"branch_weights", i32 1}
      """;

  private final IrModule module = new IrModule(AWKWARD);
  private final IrFunction function = module.functions().getFirst();

  @Test
  void readsEntities() {
    assertThat(module.entities())
        .extracting(Entity::kind, Entity::name)
        .containsExactly(
            tuple(Kind.OTHER, "source_filename"),
            tuple(Kind.OTHER, "triple"),
            tuple(Kind.TYPE, "struct.a, b"),
            tuple(Kind.COMDAT, "f (x)"),
            tuple(Kind.GLOBAL, "text"),
            tuple(Kind.GLOBAL, "other"),
            tuple(Kind.FUNCTION, "f (x)"),
            tuple(Kind.FUNCTION, "caf\u00c3\u00a9\\41"),
            tuple(Kind.ATTRIBUTES, "#0"),
            tuple(Kind.METADATA, "!0"));
    assertThat(module.functions()).containsExactly(function);
    assertThat(module.entities().get(4).last().name()).isEqualTo("} ; @f( \" \\\0");
    assertThat(module.target("triple")).isEqualTo("amdgcn-amd-amdhsa");
    assertThat(module.target("datalayout")).isEmpty();
  }

  @Test
  void aWordInAStringIsNoAttribute() {
    assertThat(module.attributes(function).has("nounwind")).isTrue();
    assertThat(module.attributes(function).has("willreturn")).isFalse();
  }

  @Test
  void readsInstructionsThatSpanLines() {
    assertThat(function.instructions().map(Instruction::opcode))
        .containsExactly("switch", "#dbg_value", "invoke", "landingpad", "unreachable", "ret");
    assertThat(function.blocks())
        .extracting(Block::label, Block::successors)
        .containsExactly(
            tuple("%", List.of("%cleanup", "%\"case ]\"", "%cleanup")),
            tuple("%\"case ]\"", List.of("%cleanup", "%pad")),
            tuple("%pad", List.of()),
            tuple("%cleanup", List.of()));
  }

  @ParameterizedTest
  @ValueSource(strings = {AWKWARD, AWKWARD + "\n\n; the end", "", "\n", "@a = global i8 0\r\n"})
  void writesBackWhatItRead(String text) {
    assertThat(new IrModule(text).text()).isEqualTo(text);
  }

  @Test
  void anEditChangesNothingElse() {
    function.lines().forEach(line -> line.replace(each -> each.is("%pad") ? "%p" : each.text()));
    function.blocks().getLast().prepend(List.of(new Instruction("fence seq_cst")));
    module.addMissing("@text = global i8 0\n@new = global i8 1\n");

    assertThat(module.text())
        .isEqualTo(
            AWKWARD.replace("%pad", "%p").replace("  ret void", "  fence seq_cst\n  ret void")
                + "@new = global i8 1\n");
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "@a = constant [1 x i8] c\"open",
        "@a = constant [1 x i8] [i8 0",
        "define void @f() {\n  ret void\n",
        "define void @f() { ret void }\ndefine void @g() {\n  ret void\n}\n"
      })
  void refusesWhatIsLeftOpen(String text) {
    assertThatIllegalArgumentException().isThrownBy(() -> new IrModule(text));
  }

  @ParameterizedTest
  @CsvSource({
    "23, gfx942, -O2, -fprofile-generate",
    "23, sm_90, -O0, -fno-discard-value-names",
    "22, gfx1100, -O1, -fprofile-instr-generate"
  })
  void readsAndWritesBackClangsOutput(
      int release, String gpu, String level, String flag, @TempDir Path folder) throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("a (b, c); d.cu"),
            """
            __attribute__((device)) int next(const char *);
            static __attribute__((device, noinline)) int pick(int x) {
              switch (x) { case 1: return next("} ; \\""); case 5: return next("("); case 9: return 2; }
              return x;
            }
            extern "C" __attribute__((global)) void kernel(int *out) { *out = pick(*out); }
            """);
    Path ir = folder.resolve("out.ll");
    Command.of(release == 23 ? Toolchain.clang23() : Toolchain.llvm22("clang"))
        .with("-x", gpu.startsWith("sm") ? "cuda" : "hip", "--offload-arch=" + gpu, level, flag)
        .with("--offload-device-only", "-nogpuinc", "-nogpulib", "-g", "-S", "-emit-llvm")
        .with(source, "-o", ir)
        .succeed();
    String text = Files.readString(ir, ISO_8859_1);

    IrModule read = new IrModule(text);

    assertThat(read.text()).isEqualTo(text);
    assertThat(read.functions()).extracting(Entity::name).contains("kernel", "_ZL4picki");
    assertThat(read.functions().stream().flatMap(each -> each.blocks().stream()))
        .filteredOn(block -> block.terminator().is("switch"))
        .singleElement()
        .satisfies(block -> assertThat(block.successors()).as("3 cases and a default").hasSize(4));
  }
}
