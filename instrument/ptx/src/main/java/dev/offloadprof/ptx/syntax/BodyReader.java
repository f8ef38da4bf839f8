package dev.offloadprof.ptx.syntax;

import dev.offloadprof.codeobject.CodeObjectException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads one function's body, and finds the label that each branch means. */
final class BodyReader {
  static final int MAX_NESTING = 64;

  /** Several branches may share a jump table, so their targets could outgrow the text. */
  private static final int MAX_USES_OF_A_TABLE = 16;

  private static final List<String> PER_THREAD_SPACES = List.of(".reg", ".param", ".local");

  /** A pair of braces. Inline assembly uses them to repeat a label's name. */
  private static final class Scope {
    final @Nullable Scope outer;
    final int depth;
    final Map<String, Integer> statementByName = new HashMap<>(0);

    Scope(@Nullable Scope outer) {
      this.outer = outer;
      this.depth = outer == null ? 1 : outer.depth + 1;
    }
  }

  private record Place(int file, int line, int column) {}

  private final Cursor cursor;
  private final ModuleReader module;
  private final List<Statement> statements = new ArrayList<>();

  /** Of each branch and jump table, by its index. */
  private final Map<Integer, Scope> scopes = new HashMap<>();

  private final Map<Place, SourceLocation> latestLocations = new HashMap<>();
  private final Map<String, String> opcodes = new HashMap<>();
  private Scope scope = new Scope(null);
  private @Nullable SourceLocation location;
  private @Nullable SourceLocation firstLocation;
  private boolean locationIsNew;

  BodyReader(Cursor cursor, ModuleReader module) {
    this.cursor = cursor;
    this.module = module;
  }

  List<Statement> read() throws CodeObjectException {
    cursor.expect("{");
    while (true) {
      cursor.heap.addStatement();
      int start = cursor.start();
      if (cursor.accept("}")) {
        if (scope.outer == null) {
          return statements;
        }
        scope = scope.outer;
        addOther(start);
      } else if (cursor.accept("{")) {
        scope = new Scope(scope);
        if (scope.depth > MAX_NESTING) {
          throw new CodeObjectException(
              "its PTX nests braces deeper than the limit of " + MAX_NESTING);
        }
        addOther(start);
      } else if (cursor.startsWith(".")) {
        readDirective(start);
      } else if (!cursor.accept(";")) {
        readLabelOrInstruction(start);
      }
    }
  }

  @Nullable SourceLocation firstLocation() {
    return firstLocation;
  }

  private void addOther(int start) {
    statements.add(new Statement.Other(cursor.since(start)));
  }

  private void readDirective(int start) throws CodeObjectException {
    if (cursor.accept(".loc")) {
      readLocation();
      addOther(start);
    } else if (cursor.is(".file")) {
      module.readFile();
      statements.add(new Statement.Declaration(cursor.since(start), false, true));
    } else if (cursor.accept(".pragma")) {
      cursor.skipPast(";");
      addOther(start);
    } else {
      boolean isPerThread = PER_THREAD_SPACES.stream().anyMatch(cursor::isDirective);
      cursor.skipPast(";");
      statements.add(new Statement.Declaration(cursor.since(start), scope.depth > 1, isPerThread));
    }
  }

  /** Reads {@code 1 5 3}, perhaps with {@code , function_name label, inlined_at 1 18 5}. */
  private void readLocation() throws CodeObjectException {
    Place place = readPlace();
    SourceLocation caller = null;
    while (cursor.accept(",")) {
      if (cursor.accept("inlined_at")) {
        Place call = readPlace();
        caller =
            latestLocations.getOrDefault(
                call, new SourceLocation(call.file, call.line, call.column, null));
      } else {
        cursor.expect("function_name");
        do {
          cursor.skip();
        } while (cursor.accept("+"));
      }
    }
    location = new SourceLocation(place.file, place.line, place.column, caller);
    locationIsNew = true;
    firstLocation = firstLocation == null ? location : firstLocation;
    latestLocations.put(place, location);
  }

  private Place readPlace() throws CodeObjectException {
    return new Place(cursor.takeInt(), cursor.takeInt(), cursor.takeInt());
  }

  private void readLabelOrInstruction(int start) throws CodeObjectException {
    int line = cursor.line();
    Instruction.Guard guard = null;
    if (cursor.accept("@")) {
      boolean isNegated = cursor.accept("!");
      guard = new Instruction.Guard(cursor.takeWord(), isNegated);
    }
    String word = cursor.takeWord();
    if (guard == null && cursor.accept(":")) {
      readLabelled(word);
      return;
    }

    StringBuilder spelled = new StringBuilder(word);
    while (cursor.startsWith(".")) {
      spelled.append(cursor.take());
    }
    String opcode = opcodes.computeIfAbsent(spelled.toString(), first -> first);
    Instruction.Kind kind = Instruction.Kind.of(opcode);
    List<String> operands = List.of();
    if (kind.fewestOperands().isPresent()) {
      operands = readOperands(kind.fewestOperands().getAsInt());
    } else {
      cursor.skipPast(";");
    }
    if (kind == Instruction.Kind.BRANCH || kind == Instruction.Kind.TABLE_BRANCH) {
      scopes.put(statements.size(), scope);
    }
    statements.add(
        new Instruction(
            cursor.since(start), line, guard, kind, opcode, operands, location, locationIsNew));
    locationIsNew = false;
  }

  private List<String> readOperands(int fewest) throws CodeObjectException {
    List<String> words = new ArrayList<>();
    while (!cursor.is(";")) {
      if (cursor.is("(")) {
        cursor.skipBrackets("(", ")");
      } else if (cursor.isWord()) {
        cursor.heap.addOperand();
        words.add(cursor.take());
      } else {
        cursor.skip();
      }
    }
    if (words.size() < fewest) {
      throw cursor.unexpected("another operand");
    }
    cursor.expect(";");
    return List.copyOf(words);
  }

  private void readLabelled(String name) throws CodeObjectException {
    if (scope.statementByName.put(name, statements.size()) != null) {
      throw cursor.unexpected("only one label " + name);
    }
    int start = cursor.start();
    if (cursor.accept(".branchtargets")) {
      scopes.put(statements.size(), scope);
      statements.add(new Statement.JumpTable(name, readOperands(1)));
    } else if (cursor.is(".callprototype") || cursor.is(".calltargets")) {
      cursor.skipPast(";");
      statements.add(new Statement.CallSignature(name, cursor.since(start)));
    } else {
      statements.add(new Statement.Label(name));
    }
  }

  /** See {@link PtxFunction#jumps}. Call it after {@link #read}. */
  Map<Integer, List<Integer>> jumps() throws CodeObjectException {
    Map<Integer, List<Integer>> jumps = new HashMap<>();
    long room = statements.size();
    for (Statement statement : statements) {
      room +=
          statement instanceof Statement.JumpTable table
              ? (long) MAX_USES_OF_A_TABLE * table.labels().size()
              : 0;
    }
    for (int index : scopes.keySet()) {
      if (statements.get(index) instanceof Instruction branch) {
        List<Integer> targets = targetsOf(branch, index);
        room -= targets.size();
        if (room < 0) {
          throw new CodeObjectException(
              "its PTX uses a jump table more often than the limit of " + MAX_USES_OF_A_TABLE);
        }
        jumps.put(index, targets);
      }
    }
    long targetCount = jumps.values().stream().mapToLong(List::size).sum();
    cursor.heap.addFunction(
        targetCount + statements.stream().filter(BodyReader::mayEndBlock).count());
    return jumps;
  }

  private static boolean mayEndBlock(Statement statement) {
    return statement instanceof Instruction instruction
        && switch (instruction.kind()) {
          case BRANCH, TABLE_BRANCH, CALL, RETURN, EXIT, TRAP, BARRIER, POLL -> true;
          default -> false;
        };
  }

  private List<Integer> targetsOf(Instruction branch, int index) throws CodeObjectException {
    if (branch.kind() == Instruction.Kind.BRANCH) {
      return List.of(find(branch.operands().get(0), index, Statement.Label.class, branch));
    }
    int table = find(branch.operands().get(1), index, Statement.JumpTable.class, branch);
    List<Integer> targets = new ArrayList<>();
    for (String label : ((Statement.JumpTable) statements.get(table)).labels()) {
      targets.add(find(label, table, Statement.Label.class, branch));
    }
    return targets;
  }

  private int find(String name, int usedAt, Class<? extends Statement> type, Instruction branch)
      throws CodeObjectException {
    for (Scope around = scopes.get(usedAt); around != null; around = around.outer) {
      Integer found = around.statementByName.get(name);
      if (found != null && type.isInstance(statements.get(found))) {
        return found;
      }
    }
    throw new CodeObjectException(
        "its PTX branches to " + name + " in line " + branch.line() + ", which is no label");
  }
}
