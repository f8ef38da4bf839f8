package dev.offloadprof.mock.internal;

import dev.offloadprof.compiler.internal.ir.Entity.Kind;
import dev.offloadprof.compiler.internal.ir.IrModule;
import dev.offloadprof.compiler.internal.ir.Phrase;
import java.util.HashMap;
import java.util.Map;
import java.util.StringJoiner;

/** Reads from a unit's debug information where an instruction came from. */
final class SourcePlaces {
  private final Map<String, Phrase> nodes = new HashMap<>();

  SourcePlaces(IrModule unit) {
    unit.all(Kind.METADATA).forEach(node -> nodes.put(node.get(0).text(), node.last().inner()));
  }

  /** As in {@code " (a.h:3, from k.hip:7)"}; empty if the unit does not say. */
  String of(Phrase instruction) {
    StringJoiner places = new StringJoiner(", from ", " (", ")").setEmptyValue("");
    Phrase location = nodes.get(instruction.from("!dbg").get(1).text());
    for (; location != null; location = nodes.get(field(location, "inlinedAt"))) {
      Phrase scope = nodes.get(field(location, "scope"));
      Phrase file = scope == null ? null : nodes.get(field(scope, "file"));
      if (file != null && !field(location, "line").matches("0?")) {
        places.add(field(file, "filename") + ":" + field(location, "line"));
      }
    }
    return places.toString();
  }

  private static String field(Phrase node, String name) {
    return node.from(name).get(2).name();
  }
}
