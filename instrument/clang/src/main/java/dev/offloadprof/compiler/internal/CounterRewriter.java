package dev.offloadprof.compiler.internal;

import dev.offloadprof.compiler.internal.TallyPlan.Tally;
import dev.offloadprof.compiler.internal.ir.Block;
import dev.offloadprof.compiler.internal.ir.Instruction;
import dev.offloadprof.compiler.internal.ir.IrFunction;
import dev.offloadprof.compiler.internal.ir.IrModule;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/**
 * Replaces clang's counting calls by the cheaper ones of runtime.c.
 *
 * <p>Measuring waves costs several times as much as counting lanes, so a function's body is written
 * twice. Small launches and a sample of a large one run the {@link MeasuredCopy}, and all other
 * workgroups the {@link FastCopy}. Both count exactly.
 */
public final class CounterRewriter {
  private static final String DECLARATIONS =
      """
      declare i64 @__offloadprof_lanes() convergent
      declare i32 @__offloadprof_unmeasured_share()
      declare i1 @__offloadprof_is_unmeasured(i32)
      declare i32 @__offloadprof_slot(i32)
      declare void @__offloadprof_wave_size(ptr)
      declare void @__offloadprof_count_block(i64, i32, i32, i32) convergent
      declare void @__offloadprof_count_select(i64, i32, i32, i32, i64) convergent
      declare void @__offloadprof_tally_block(i64, ptr) convergent
      declare void @__offloadprof_tally_select(i64, ptr, i64) convergent
      declare i32 @__offloadprof_due_block(ptr)
      declare i32 @__offloadprof_due_select(ptr)
      declare i1 @llvm.expect.i1(i1, i1)
      declare void @__offloadprof_flush_block(i64, ptr, i32, i32, i32, i32) convergent
      declare void @__offloadprof_flush_select(i64, ptr, i32, i32, i32, i32) convergent
      declare void @__offloadprof_set_word(ptr, i32)
      declare i32 @__offloadprof_read_word(ptr, i32)
      declare void @__offloadprof_set_word_if_new(ptr, i32, i32)
      declare i64 @__offloadprof_unmeasured_shard()
      declare void @__offloadprof_add_alone(i32, i32, i64)
      declare i32 @__offloadprof_sum_word(i64, i32) convergent
      declare void @__offloadprof_add_fields(i64, i64, i32, i32, i32, i32, i32, i32, i32, i32, i32, i32)
      """;

  /** What the functions of a module share. */
  record Shared(Calls calls, AddressTable groups, AddressTable fields) {
    /** The arguments that name a group to the runtime. */
    String addressesOf(CounterGroup group) {
      return groups.add(
          group.counters().stream().map(each -> each.standard() + ", " + each.uniform()).toList());
    }
  }

  private final IrModule module;
  private final Shared shared;
  private final List<String> helpers = new ArrayList<>();
  private final BodyCopier copier;
  private final int registerCounters;
  private final boolean hasPrivateStack;
  private final int widestWave;

  private CounterRewriter(IrModule module, int registerCounters) {
    this.module = module;
    this.shared =
        new Shared(
            new Calls(module),
            new AddressTable(module, "groups", "{ ptr, ptr }"),
            new AddressTable(module, "fields", "{ ptr, i32, i32 }"));
    this.copier = new BodyCopier(module);
    this.registerCounters = registerCounters;
    this.hasPrivateStack = List.of(module.target("datalayout").split("-", -1)).contains("A5");
    this.widestWave = module.target("triple").startsWith("nvptx") ? 32 : 64;
  }

  /** {@code countsEverywhere} is false if only some workgroups count at all. */
  public static void rewrite(IrModule module, int registerCounters, boolean countsEverywhere) {
    new CounterRewriter(module, registerCounters).rewriteAll(countsEverywhere);
  }

  private void rewriteAll(boolean countsEverywhere) {
    module.functions().forEach(function -> rewrite(function, countsEverywhere));
    module.addMissing(
        shared.groups.definition()
            + shared.fields.definition()
            + String.join("", helpers)
            + DECLARATIONS);
  }

  private void rewrite(IrFunction function, boolean countsEverywhere) {
    Calls calls = shared.calls;
    List<String> waveSizeFields = takeWaveSizeStores(function);
    List<CounterGroup> groups = CounterGroup.mergeIn(function, calls);
    if (groups.isEmpty() && waveSizeFields.isEmpty()) {
      return;
    }
    int registers = calls.allowsRegisters(function) ? registerCounters : 0;
    Loops loops = new Loops(function);
    CodeWriter code = new CodeWriter(hasPrivateStack, helpers);
    BitmapRegisters bits = new BitmapRegisters(code);
    if (registers > 0) {
      bits.takeOver(function, loops);
    }
    boolean isCopied =
        registers > 0
            && countsEverywhere
            && FastCopy.suits(function, calls)
            && copier.canCopy(function);

    List<Block> blocks = function.blocks();
    List<Tally> tallies = TallyPlan.choose(groups, loops, registers);
    MeasuredCopy measured = new MeasuredCopy(shared, code, groups);
    if (isCopied) {
      List<Block> fast = copier.copy(function);
      String share = code.value("call i32 @__offloadprof_unmeasured_share()");
      String isFast = code.value("call i1 @__offloadprof_is_unmeasured(i32 " + share + ")");
      String mostly = code.value("call i1 @llvm.expect.i1(i1 " + isFast + ", i1 true)");
      code.write(
          "br i1 "
              + mostly
              + ", label "
              + fast.get(0).label()
              + ", label "
              + blocks.get(1).label());
      blocks.get(0).instructions().addAll(code.take());
      measured.rewrite(blocks.subList(1, blocks.size()), share, tallies, bits, waveSizeFields);
      FieldPlan plan = new FieldPlan(groups, loops, registers, widestWave);
      new FastCopy(shared, code, groups, plan, bits).rewrite(fast);
      blocks.addAll(fast);
    } else {
      measured.rewrite(blocks, "0", tallies, bits, waveSizeFields);
    }
    blocks.get(0).prepend(code.variables());
  }

  /** The only field of a profile record that code writes is the size of the wave. */
  private static List<String> takeWaveSizeStores(IrFunction function) {
    Predicate<Instruction> isSuch =
        store -> store.is("store") && store.operand(1).mentions("__profd_");
    List<String> fields =
        function
            .instructions()
            .filter(isSuch)
            .map(store -> store.operand(1))
            .map(
                field ->
                    field.has("addrspace")
                        ? "ptr addrspacecast (" + field + " to ptr)"
                        : field.toString())
            .distinct()
            .toList();
    function.blocks().forEach(block -> block.instructions().removeIf(isSuch));
    return fields;
  }
}
