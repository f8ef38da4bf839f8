package dev.offloadprof.compiler.internal;

import dev.offloadprof.compiler.internal.ir.Entity;
import dev.offloadprof.compiler.internal.ir.IrModule;
import dev.offloadprof.compiler.internal.ir.Phrase;
import java.util.List;
import java.util.function.Predicate;

/** Edits one of LLVM's own arrays, such as {@code llvm.used}, whose type holds its length. */
final class GlobalList {
  private GlobalList() {}

  static void removeFrom(IrModule module, String name, Predicate<Phrase> isRemoved) {
    for (Entity list :
        module.all(Entity.Kind.GLOBAL).filter(each -> each.name().equals(name)).toList()) {
      Phrase definition = list.from("global");
      List<Phrase> entries = definition.get(2).inner().split();
      List<String> kept =
          entries.stream().filter(isRemoved.negate()).map(Phrase::toString).toList();
      if (kept.size() == entries.size()) {
        continue;
      }
      module.entities().remove(list);
      if (!kept.isEmpty()) {
        module.addMissing(
            "%s global [%d x %s] [%s]%s\n"
                .formatted(
                    list.before("global"),
                    kept.size(),
                    definition.get(1).inner().skip(2),
                    String.join(", ", kept),
                    definition.skip(3)));
      }
    }
  }
}
