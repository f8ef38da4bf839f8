package dev.offloadprof.ptx.syntax;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.codeobject.CodeObjectException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads what stands outside the bodies of functions. */
final class ModuleReader {
  private static final Pattern VERSION = Pattern.compile("(\\d{1,2})\\.(\\d)");
  private static final Pattern TARGET = Pattern.compile("(?:sm|compute)_(\\d{2,4})[a-z]?");
  private static final Pattern TYPE_WIDTH = Pattern.compile("\\.[a-z]{1,2}(\\d{1,3})$");
  private static final List<String> LINKAGES = List.of(".visible", ".extern", ".weak", ".common");
  private static final List<String> SPACES = List.of(".global", ".const", ".shared");

  private final Cursor cursor;
  private final List<PtxFunction> functions = new ArrayList<>();
  private final List<TextRange> variables = new ArrayList<>();
  private final Set<String> functionNames = new HashSet<>();
  private final Map<Integer, String> files = new HashMap<>();
  private final Map<String, List<TextRange>> sections = new HashMap<>();
  private long constantBytes;

  ModuleReader(Cursor cursor) {
    this.cursor = cursor;
  }

  PtxModule read() throws CodeObjectException {
    PtxModule.Header header = readHeader();
    while (!cursor.atEnd()) {
      if (cursor.is(".entry") || cursor.is(".func")) {
        readFunction();
      } else if (cursor.is(".file")) {
        readFile();
      } else if (cursor.is(".section")) {
        readSection();
      } else {
        readVariableOrSkip();
      }
    }
    return new PtxModule(
        cursor.text(),
        header,
        functions,
        variables,
        files,
        sections,
        constantBytes,
        functions.stream().anyMatch(function -> function.uses("clusterlaunchcontrol")));
  }

  private PtxModule.Header readHeader() throws CodeObjectException {
    cursor.expect(".version");
    int versionStart = cursor.start();
    Matcher version = VERSION.matcher(cursor.take());
    TextRange versionText = cursor.since(versionStart);
    cursor.expect(".target");

    int capability = 0;
    TextRange debugOption = null;
    int optionStart = cursor.start();
    do {
      String option = cursor.takeWord();
      Matcher target = TARGET.matcher(option);
      if (target.matches()) {
        capability = Integer.parseInt(target.group(1));
      } else if (option.equals("debug")) {
        debugOption = cursor.since(optionStart);
      }
      optionStart = cursor.start();
    } while (cursor.accept(","));

    if (!version.matches() || capability == 0) {
      throw cursor.unexpected("a version such as 8.0 and a target such as sm_75");
    } else if (capability < 20 || !cursor.accept(".address_size") || !cursor.accept("64")) {
      throw new CodeObjectException(
          "its PTX is for 32-bit addresses or for sm_1x; compile it with -m64 for a newer GPU");
    }
    int number = 10 * Integer.parseInt(version.group(1)) + Integer.parseInt(version.group(2));
    return new PtxModule.Header(
        number, versionText, capability, debugOption, cursor.since(0).end());
  }

  private void readFunction() throws CodeObjectException {
    int start = cursor.start();
    int line = cursor.line();
    boolean isKernel = cursor.take().equals(".entry");
    if (cursor.accept(".attribute")) {
      cursor.skipBrackets("(", ")");
    }
    cursor.skipBrackets("(", ")"); // What it returns.
    String name = cursor.takeWord();
    cursor.skipBrackets("(", ")");

    PtxFunction.RegisterLimit limit = null;
    boolean isBounded = false;
    while (!cursor.is("{")) {
      isBounded |= cursor.is(".maxntid") || cursor.is(".reqntid");
      int directiveStart = cursor.start();
      if (cursor.accept(".maxnreg")) {
        int registers = cursor.takeInt();
        limit = new PtxFunction.RegisterLimit(cursor.since(directiveStart), registers);
      } else if (cursor.accept(".pragma")) {
        cursor.skipPast(";");
      } else if (cursor.accept(";") || cursor.is(".entry") || cursor.is(".func")) {
        return; // Only a declaration.
      } else {
        cursor.skip();
      }
    }
    if (!functionNames.add(name)) {
      throw cursor.unexpected("only one body for " + name);
    }

    int bodyStart = cursor.start();
    BodyReader body = new BodyReader(cursor, this);
    List<Statement> statements = body.read();
    functions.add(
        new PtxFunction(
            name,
            isKernel,
            cursor.since(start),
            line,
            bodyStart,
            limit,
            isBounded,
            body.firstLocation(),
            statements,
            body.jumps()));
  }

  /** Reads {@code .file 1 "path"}, which may name the folder first and end in a time and a size. */
  void readFile() throws CodeObjectException {
    cursor.expect(".file");
    int number = cursor.takeInt();
    String path = unquote(cursor.take());
    if (cursor.startsWith("\"")) {
      String name = unquote(cursor.take());
      path = name.startsWith("/") || path.isEmpty() ? name : path + "/" + name;
    }
    while (cursor.accept(",")) {
      cursor.skip();
    }
    files.put(number, path);
  }

  /** LLVM writes each byte beyond ASCII as an octal escape. */
  private String unquote(String quoted) throws CodeObjectException {
    if (quoted.length() < 2 || !quoted.startsWith("\"")) {
      throw cursor.unexpected("a path in quotation marks");
    }
    String bytes = quoted.substring(1, quoted.length() - 1);
    try {
      bytes = bytes.translateEscapes();
    } catch (IllegalArgumentException windowsPath) {
      // Its backslashes stand for themselves.
    }
    return new String(bytes.getBytes(ISO_8859_1), UTF_8);
  }

  private void readSection() throws CodeObjectException {
    int start = cursor.start();
    cursor.expect(".section");
    String name = cursor.take();
    cursor.skipBrackets("{", "}");
    sections.computeIfAbsent(name, absent -> new ArrayList<>()).add(cursor.since(start));
  }

  private void readVariableOrSkip() throws CodeObjectException {
    int start = cursor.start();
    boolean hasLinkage = LINKAGES.stream().anyMatch(cursor::is);
    if (hasLinkage) {
      cursor.skip();
    }
    if (SPACES.stream().anyMatch(cursor::isDirective)) {
      if (cursor.isDirective(".const")) {
        readConstant();
      }
      cursor.skipPast(";");
      cursor.heap.addOperand();
      variables.add(cursor.since(start));
    } else if (!hasLinkage) {
      cursor.skip();
    }
  }

  /** Reads as far as the size, in {@code .const .align 4 .b8 name[16][4]}. */
  private void readConstant() throws CodeObjectException {
    double bytes = 1;
    while (cursor.startsWith(".") || cursor.isNumber()) {
      Matcher type = TYPE_WIDTH.matcher(cursor.take());
      bytes = type.find() ? Math.max(bytes, Integer.parseInt(type.group(1)) / 8.0) : bytes;
    }
    cursor.skip();
    while (cursor.accept("[") && cursor.isNumber()) {
      bytes *= cursor.takeInt();
      cursor.skipPast("]");
    }
    constantBytes += (int) bytes;
  }
}
