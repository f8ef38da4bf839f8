package dev.offloadprof.ptx.syntax;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.offloadprof.codeobject.CodeObjectException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A PTX file.
 *
 * @param text one character for each byte
 * @param variables the declarations outside functions
 * @param files the path behind each number of a {@code .file} directive
 * @param sections the debug sections, by names such as {@code .debug_info}
 * @param constantBytes about how much constant memory its variables take
 * @param cancelsWorkgroups whether its code can keep workgroups of a launch from starting
 */
public record PtxModule(
    String text,
    Header header,
    List<PtxFunction> functions,
    List<TextRange> variables,
    Map<Integer, String> files,
    Map<String, List<TextRange>> sections,
    long constantBytes,
    boolean cancelsWorkgroups) {

  /**
   * The directives that every module starts with.
   *
   * @param version ten times the major version, plus the minor
   * @param capability 90 for {@code sm_90} and {@code sm_90a}
   * @param debugOption the {@code , debug} of a module that was compiled without optimisation
   * @param end the offset after {@code .address_size}
   */
  public record Header(
      int version,
      TextRange versionText,
      int capability,
      @Nullable TextRange debugOption,
      int end) {}

  /** Takes time in proportion to the text, which has no NUL at its end. */
  public static PtxModule read(byte[] ptx) throws CodeObjectException {
    return new ModuleReader(new Cursor(ptx)).read();
  }

  public String textOf(TextRange range) {
    return text.substring(range.start(), range.end());
  }

  public List<Operand> operandsOf(Instruction instruction) throws CodeObjectException {
    return new OperandReader(cursorOn(instruction.text())).readInstruction();
  }

  /** For one of {@link #variables}, or the text of a {@link Statement.Declaration}. */
  public List<Variable> variablesIn(TextRange declaration) throws CodeObjectException {
    return text.startsWith(".file", declaration.start())
        ? List.of()
        : new VariableReader(cursorOn(declaration)).readDeclaration();
  }

  public Variable.Signature signatureOf(PtxFunction function) throws CodeObjectException {
    TextRange head = new TextRange(function.text().start(), function.bodyStart());
    return new VariableReader(cursorOn(head)).readSignature();
  }

  private Cursor cursorOn(TextRange range) throws CodeObjectException {
    return new Cursor(textOf(range).getBytes(ISO_8859_1));
  }

  public boolean isUnoptimised() {
    return header.debugOption() != null;
  }

  /** Whether nvcc or NVRTC wrote it, as their opening comment says. */
  public boolean isFromNvidiasCompiler() {
    return text.lastIndexOf("NVIDIA NVVM Compiler", header.end()) >= 0;
  }
}
