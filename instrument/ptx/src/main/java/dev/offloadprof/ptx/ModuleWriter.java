package dev.offloadprof.ptx;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.groupingBy;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.internal.nvptx.RewrittenLayout;
import dev.offloadprof.codeobject.rewritten.CountedFunction;
import dev.offloadprof.codeobject.rewritten.CounterMap;
import dev.offloadprof.ptx.count.CountingCode;
import dev.offloadprof.ptx.count.CoverageCounter;
import dev.offloadprof.ptx.count.FunctionCounter;
import dev.offloadprof.ptx.count.Output;
import dev.offloadprof.ptx.count.ProfileCounter;
import dev.offloadprof.ptx.count.SourceTable;
import dev.offloadprof.ptx.flow.CallGraph;
import dev.offloadprof.ptx.flow.FlowGraph;
import dev.offloadprof.ptx.syntax.InlinedCall;
import dev.offloadprof.ptx.syntax.PtxFunction;
import dev.offloadprof.ptx.syntax.PtxModule;
import dev.offloadprof.ptx.syntax.TextRange;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Rewrites one module, as a list of edits to its text. The rest stays byte for byte. */
final class ModuleWriter {
  /** Goes into a module's id. Raise it when the same PTX gets counters of another meaning. */
  private static final int REVISION = 1;

  /**
   * Sources that only instantiate the same template give the same PTX, and so the same id. The
   * linker keeps one copy of their code, and must keep one of their counters.
   */
  private static final String WORDS = ".weak .global .align 8 .u64 ";

  private record Edit(TextRange range, String replacement) {}

  private final PtxModule module;
  private final CallGraph calls;
  private final RewriteRequest request;
  private final boolean countsCoverage;
  private final SourceTable sources;
  private final List<Edit> edits = new ArrayList<>();
  private final List<CountedFunction> counted = new ArrayList<>();
  private int counterCount;

  ModuleWriter(PtxModule module, CallGraph calls, RewriteRequest request) {
    this.module = module;
    this.calls = calls;
    this.request = request;
    this.countsCoverage = request.coverage() && module.isUnoptimised();
    this.sources = new SourceTable(module, request.strings());
  }

  /** Empty if none of the chosen functions has code to count. */
  Optional<byte[]> write(Set<String> chosen, Set<String> unlimited) throws CodeObjectException {
    long id = idFor(chosen);
    Map<String, List<InlinedCall>> inlined =
        countsCoverage
            ? InlinedCall.findIn(module).stream().collect(groupingBy(InlinedCall::startLabel))
            : Map.of();
    Output out = new Output();
    for (PtxFunction function : module.functions()) {
      FunctionCounter counter =
          chosen.contains(function.name()) ? counterFor(function, id, inlined) : null;
      if (counter != null) {
        counter.writeBody(out.line("{"));
        edit(function.bodyStart(), function.text().end(), out.add("}").take());
        counted.add(counter.description());
        counterCount += counter.description().counterCount();
      }
    }
    if (counted.isEmpty()) {
      return Optional.empty();
    }
    limitRegisters(unlimited);
    editHeader(new CounterMap(id, sources.files(), counted));
    return Optional.of(edited());
  }

  private @Nullable FunctionCounter counterFor(
      PtxFunction function, long id, Map<String, List<InlinedCall>> inlined) {
    FlowGraph graph = new FlowGraph(function, calls::mayEndThread);
    CountingCode code = new CountingCode(module, RewrittenLayout.counters(id), counterCount);
    if (!countsCoverage) {
      return new ProfileCounter(module, graph, code, sources);
    }
    CoverageCounter counter = new CoverageCounter(module, graph, code, sources, inlined);
    return counter.hasUsersCode() ? counter : null;
  }

  /**
   * A kernel that is left out grows too, if it calls a function that counts, or if it was compiled
   * with -G to stand in for an optimised one.
   */
  private void limitRegisters(Set<String> unlimited) {
    // A grid's barrier is found through these special registers.
    boolean syncsGrids = module.text().contains("%envreg");
    Set<String> growing = calls.leadingTo(counted.stream().map(CountedFunction::name).toList());
    for (PtxFunction function : module.functions()) {
      boolean grows = request.optimise() || growing.contains(function.name());
      OptionalInt limit =
          function.isKernel() && grows && !unlimited.contains(function.name())
              ? RegisterBudget.limitFor(
                  function, request.registers().get(function.name()), syncsGrids)
              : OptionalInt.empty();
      if (limit.isPresent()) {
        PtxFunction.RegisterLimit declared = function.registerLimit();
        TextRange atBody = new TextRange(function.bodyStart(), function.bodyStart());
        edits.add(
            new Edit(
                declared == null ? atBody : declared.text(),
                " .maxnreg " + limit.getAsInt() + "\n"));
      }
    }
  }

  private void editHeader(CounterMap map) {
    PtxModule.Header header = module.header();
    int version = CountingCode.versionFor(module);
    edits.add(new Edit(header.versionText(), version / 10 + "." + version % 10));
    if (request.optimise() && header.debugOption() != null) {
      edits.add(new Edit(header.debugOption(), ""));
      module
          .sections()
          .values()
          .forEach(parts -> parts.forEach(part -> edits.add(new Edit(part, ""))));
    }

    StringJoiner globals = new StringJoiner(";\n", "\n", ";\n");
    globals.add(
        ".weak %s .align 8 .u64 %s[4]"
            .formatted(CountingCode.shardControlSpace(module), RewrittenLayout.SHARD_CONTROL));
    globals.add(WORDS + RewrittenLayout.counters(map.id()) + "[" + counterCount + "]");
    RewrittenLayout.description(map).forEach((name, bytes) -> globals.add(variable(name, bytes)));
    edit(header.end(), header.end(), globals.toString());
  }

  /** Words are shorter to write and quicker to assemble than bytes. Padding is zeros. */
  private static String variable(String name, byte[] bytes) {
    int words = (bytes.length + Long.BYTES - 1) / Long.BYTES;
    ByteBuffer padded = ByteBuffer.wrap(Arrays.copyOf(bytes, words * Long.BYTES));
    padded.order(ByteOrder.LITTLE_ENDIAN);
    StringBuilder text = new StringBuilder(WORDS + name + "[" + words + "] = {");
    for (int word = 0; word < words; word++) {
      text.append(word == 0 ? "" : ",").append(word % 8 == 0 ? "\n0x" : " 0x");
      text.append(Long.toHexString(padded.getLong()));
    }
    return text.append('}').toString();
  }

  private void edit(int start, int end, String replacement) {
    edits.add(new Edit(new TextRange(start, end), replacement));
  }

  private byte[] edited() {
    edits.sort(
        Comparator.comparingInt((Edit e) -> e.range.start()).thenComparingInt(e -> e.range.end()));
    StringBuilder text = new StringBuilder();
    int copied = 0;
    for (Edit edit : edits) {
      text.append(module.text(), copied, edit.range.start()).append(edit.replacement);
      copied = edit.range.end();
    }
    return text.append(module.text(), copied, module.text().length())
        .toString()
        .getBytes(ISO_8859_1);
  }

  /** A hash of all that decides what the counters mean, and so the same in every process. */
  private long idFor(Set<String> chosen) {
    try {
      MessageDigest digest = MessageDigest.getInstance("SHA-256");
      digest.update((REVISION + " " + countsCoverage + new TreeSet<>(chosen)).getBytes(UTF_8));
      new TreeMap<>(request.strings()).values().forEach(digest::update);
      return ByteBuffer.wrap(digest.digest(module.text().getBytes(ISO_8859_1))).getLong();
    } catch (NoSuchAlgorithmException e) {
      throw new IllegalStateException("Every JVM must have SHA-256", e);
    }
  }
}
