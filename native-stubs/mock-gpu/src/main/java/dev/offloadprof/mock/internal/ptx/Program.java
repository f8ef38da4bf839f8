package dev.offloadprof.mock.internal.ptx;

import static dev.offloadprof.mock.internal.ptx.number.Type.B64;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.mock.internal.ptx.isa.Layout;
import dev.offloadprof.mock.internal.ptx.isa.Linkage;
import dev.offloadprof.mock.internal.ptx.isa.Literals;
import dev.offloadprof.mock.internal.ptx.isa.RoutineDecoder;
import dev.offloadprof.mock.internal.ptx.machine.Fault;
import dev.offloadprof.mock.internal.ptx.machine.GlobalMemory;
import dev.offloadprof.mock.internal.ptx.machine.Host;
import dev.offloadprof.mock.internal.ptx.machine.Launch;
import dev.offloadprof.mock.internal.ptx.machine.Memory;
import dev.offloadprof.mock.internal.ptx.machine.Routine;
import dev.offloadprof.mock.internal.ptx.machine.SharedMemory;
import dev.offloadprof.mock.internal.ptx.machine.Space;
import dev.offloadprof.mock.internal.ptx.number.Type;
import dev.offloadprof.ptx.syntax.Operand;
import dev.offloadprof.ptx.syntax.PtxFunction;
import dev.offloadprof.ptx.syntax.PtxModule;
import dev.offloadprof.ptx.syntax.Statement;
import dev.offloadprof.ptx.syntax.TextRange;
import dev.offloadprof.ptx.syntax.Variable;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Loaded PTX: one module, or several that the driver's linker has joined. */
public final class Program {
  /** No two variables touch, so that a reader who takes them for one section goes wrong. */
  private static final int GAP = 256;

  private static final Pattern HEADER = Pattern.compile("(?m)^[ \\t]*\\.version\\s");

  /** A variable that the host can look up. */
  public record Global(String name, long offset, long size) {}

  public record Kernel(String name, List<Variable> parameters) {}

  private record Body(Unit unit, PtxFunction function) {}

  private record Initialiser(Unit unit, Variable variable, long offset) {}

  private final Map<String, Linkage.Symbol> linked = new HashMap<>();
  private final List<Body> bodies = new ArrayList<>();
  private final Map<Integer, Routine> routines = new ConcurrentHashMap<>();
  private final List<Global> globals = new ArrayList<>();
  private final Map<String, Kernel> kernels = new LinkedHashMap<>();
  private final List<Initialiser> initialisers = new ArrayList<>();
  private final Layout global = new Layout(0);
  private final Layout shared = new Layout(SharedMemory.STATIC_START);
  private long base;

  /** The text has a character for each byte. */
  public Program(String ptx) throws CodeObjectException {
    int start = 0;
    List<Integer> laterStarts =
        HEADER.matcher(ptx).results().skip(1).map(MatchResult::start).toList();
    for (int end : Stream.concat(laterStarts.stream(), Stream.of(ptx.length())).toList()) {
      new Unit(PtxModule.read(ptx.substring(start, end).getBytes(ISO_8859_1))).declareAll();
      start = end;
    }
  }

  /** The device memory that it needs. */
  public long size() {
    return global.end() + 1;
  }

  public List<Global> globals() {
    return globals;
  }

  public List<Kernel> kernels() {
    return List.copyOf(kernels.values());
  }

  /** Gives the variables their values, in zeroed memory. */
  public void placeAt(long address, GlobalMemory memory) {
    base = address;
    for (Initialiser each : initialisers) {
      Type type = Layout.typeOf(each.variable()).orElse(B64);
      long at = base + each.offset();
      for (Operand value : each.variable().initialValues()) {
        ByteBuffer buffer = memory.bufferOf(at, type.bytes());
        if (buffer != null) {
          Memory.put(buffer, memory.indexOf(at), type.bytes(), each.unit().evaluate(value, type));
        }
        at += type.bytes();
      }
    }
    initialisers.clear();
  }

  /** {@code arguments} has the bytes of each parameter. */
  public Launch launch(
      String kernel, Launch.Shape shape, List<byte[]> arguments, GlobalMemory memory, Host host) {
    List<Variable> parameters = Objects.requireNonNull(kernels.get(kernel)).parameters();
    Layout layout = new Layout(0);
    long[] offsets = parameters.stream().mapToLong(each -> layout.place(each, 1)).toArray();
    ByteBuffer buffer = ByteBuffer.allocate((int) layout.end()).order(ByteOrder.LITTLE_ENDIAN);
    for (int i = 0; i < offsets.length; i++) {
      buffer.put((int) offsets[i], arguments.get(i));
    }
    Routine routine = routineAt(Objects.requireNonNull(linked.get(kernel)).address());
    int sharedBytes = (int) shared.end() - SharedMemory.STATIC_START;
    return new Launch(routine, shape, buffer, sharedBytes, memory, host);
  }

  private Routine routineAt(long address) {
    long index = address - Space.CODE.window();
    if (index < 0 || index >= bodies.size()) {
      throw new Fault(
          Fault.Kind.ILLEGAL_ADDRESS, "called %#x, which is no function".formatted(address));
    }
    Body body = bodies.get((int) index);
    return routines.computeIfAbsent(
        (int) index,
        first -> RoutineDecoder.decode(body.unit().module, body.function(), body.unit()));
  }

  /** One module. Until the program is placed, its global variables have only offsets. */
  private final class Unit implements Linkage {
    private final PtxModule module;
    private final Map<String, Symbol> own = new HashMap<>();

    Unit(PtxModule module) {
      this.module = module;
    }

    void declareAll() throws CodeObjectException {
      for (TextRange declaration : module.variables()) {
        for (Variable variable : module.variablesIn(declaration)) {
          declare(variable.name(), variable);
        }
      }
      for (PtxFunction function : module.functions()) {
        Symbol symbol = new Symbol(Space.CODE, Space.CODE.window() + bodies.size());
        bodies.add(new Body(this, function));
        own.put(function.name(), symbol);
        linked.putIfAbsent(function.name(), symbol);
        if (function.isKernel()) {
          List<Variable> parameters = module.signatureOf(function).parameters();
          kernels.putIfAbsent(function.name(), new Kernel(function.name(), parameters));
        }
        for (Statement statement : function.statements()) {
          if (statement instanceof Statement.Declaration inBody && !inBody.isPerThread()) {
            for (Variable variable : module.variablesIn(inBody.text())) {
              declare(nameInBody(variable.name(), inBody.text()), variable);
            }
          }
        }
      }
    }

    private void declare(String name, Variable variable) {
      boolean isLinked = variable.is("visible") || variable.is("weak") || variable.is("common");
      if (variable.is("extern") && variable.is("shared") && variable.length() == 0) {
        own.put(name, new Symbol(Space.SHARED, SharedMemory.DYNAMIC_START));
      } else if (!variable.is("extern") && !(isLinked && linked.containsKey(name))) {
        (isLinked ? linked : own).put(name, place(name, variable));
      }
    }

    private Symbol place(String name, Variable variable) {
      if (variable.is("shared")) {
        return new Symbol(Space.SHARED, shared.place(variable, 1));
      }
      long offset = global.place(variable, GAP);
      global.moveTo(global.end() + GAP);
      globals.add(new Global(name, offset, Layout.sizeOf(variable)));
      initialisers.add(new Initialiser(this, variable, offset));
      return new Symbol(Space.GLOBAL, offset);
    }

    long evaluate(Operand value, Type type) {
      if (value instanceof Operand.Name name) {
        return find(name.name()).map(symbol -> symbol.address() + name.offset()).orElse(0L);
      } else if (value instanceof Operand.Masked masked) {
        long part = evaluate(masked.value(), B64) & masked.mask();
        return part >>> Long.numberOfTrailingZeros(masked.mask());
      }
      return Literals.bits(value, type).orElse(0L);
    }

    @Override
    public Optional<Symbol> find(String name) {
      return Optional.ofNullable(own.getOrDefault(name, linked.get(name)))
          .map(
              symbol ->
                  symbol.space() == Space.GLOBAL
                      ? new Symbol(Space.GLOBAL, base + symbol.address())
                      : symbol);
    }

    @Override
    public Optional<Symbol> findInBody(String name, TextRange declaration) {
      return find(nameInBody(name, declaration));
    }

    @Override
    public Routine routineAt(long address) {
      return Program.this.routineAt(address);
    }

    private static String nameInBody(String name, TextRange declaration) {
      return name + "@" + declaration.start();
    }
  }
}
