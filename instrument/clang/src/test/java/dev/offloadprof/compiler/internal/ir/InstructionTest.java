package dev.offloadprof.compiler.internal.ir;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class InstructionTest {
  private static final String ADDRESS =
      "ptr addrspace(1) getelementptr ({ i8, [2 x i64] }, ptr addrspace(1) @\"__profc_a, b)\", i64 1)";

  @Test
  void aConstantExpressionIsOneOperand() {
    Instruction add =
        new Instruction("%\"old = \" = atomicrmw add " + ADDRESS + ", i64 1 monotonic, !dbg !7");

    assertThat(add.result()).isEqualTo("%\"old = \"");
    assertThat(add.opcode()).isEqualTo("atomicrmw");
    assertThat(add.operand(0)).hasToString("add " + ADDRESS);
    assertThat(add.operand(1)).hasToString("i64 1 monotonic");
    assertThat(add.operand(2)).hasToString("!dbg !7");
    assertThat(add.operand(3)).hasToString("");
    assertThat(add.operand(0).mentions("__profc_a,")).isTrue();
    assertThat(add.operand(1).mentions("__profc_a,")).isFalse();
  }

  @Test
  void readsTheArgumentsOfACall() {
    Instruction call =
        new Instruction("call i32 (ptr, ...) @f(" + ADDRESS + ", <2 x i8> <i8 1, i8 2>) #3");

    assertThat(call.result()).isEmpty();
    assertThat(call.arguments())
        .map(Phrase::toString)
        .containsExactly(ADDRESS, "<2 x i8> <i8 1, i8 2>");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          %x = musttail call fastcc range(i8 0, 2) i8 @f(ptr @g) | true  | f    | ''
          call void @"a(b)"()                                    | true  | a(b) | ''
          call void %pointer(ptr @g)                             | true  | ''   | ''
          call void addrspacecast (ptr addrspace(1) @g to ptr)() | true  | ''   | ''
          call void asm sideeffect "@p call f(a);\\09", "r"(ptr @g) | true  | ''   | '@p call f(a);\t'
          store ptr @"call void @f()", ptr @asm ; call void @f() | false | ''   | ''
          """)
  void tellsWhatIsCalled(String text, boolean isCall, String callee, String assembly) {
    Instruction instruction = new Instruction(text);

    assertThat(instruction.isCall()).isEqualTo(isCall);
    assertThat(instruction.callee()).isEqualTo(callee);
    assertThat(instruction.assembly()).isEqualTo(assembly);
  }

  @Test
  void dropsAWordWithItsBracketsAndItsComma() {
    assertThat(
            new Instruction(
                    "%p = alloca [2 x ptr addrspace(1)], addrspace(5), !x !{!\"addrspace\"}")
                .without("addrspace"))
        .hasToString("%p = alloca [2 x ptr], !x !{!\"addrspace\"}");
  }
}
