package dev.offloadprof.compiler.internal;

import dev.offloadprof.compiler.internal.ir.IrModule;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A constant array through which the runtime finds counters. A module has one of each kind, since
 * NVIDIA's assembler slows down with the number of globals.
 */
final class AddressTable {
  private final String name;
  private final String type;
  private final String space;
  private final List<String> entries = new ArrayList<>();
  private final Map<List<String>, Integer> starts = new HashMap<>();

  /** The runtime calls {@code __offloadprof_NAME} for its address. */
  AddressTable(IrModule module, String name, String entryType) {
    this.name = name;
    this.type = entryType;
    this.space = module.target("triple").matches("(nvptx|amdgcn).*") ? "addrspace(1)" : "";
  }

  /** Adds entries, each as its fields. Returns their start and their number, as two arguments. */
  String add(List<String> run) {
    int start = starts.computeIfAbsent(run, absent -> entries.size());
    if (start == entries.size()) {
      run.forEach(fields -> entries.add(type + " { " + fields + " }"));
    }
    return "i32 " + start + ", i32 " + run.size();
  }

  /** The function is always inlined, so units that are linked each keep their own table. */
  String definition() {
    return """
        @__ofp_%1$s = internal %2$s constant [%3$d x %4$s] [%5$s], align 16
        define available_externally ptr %2$s @__offloadprof_%1$s() alwaysinline nounwind {
          ret ptr %2$s @__ofp_%1$s
        }
        """
        .formatted(name, space, entries.size(), type, String.join(", ", entries));
  }
}
