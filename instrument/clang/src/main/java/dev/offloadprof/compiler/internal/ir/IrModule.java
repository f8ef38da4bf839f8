package dev.offloadprof.compiler.internal.ir;

import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;

import dev.offloadprof.compiler.internal.ir.Entity.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The entities of a module, in the order of its text. */
public final class IrModule {
  private final List<Entity> entities = new ArrayList<>();
  private final Map<String, Phrase> attributeGroups = new HashMap<>();

  public IrModule(String text) {
    for (Lexer lexer = new Lexer(text); lexer.hasMore(); ) {
      Phrase line = lexer.line();
      entities.add(line.get(0).is("define") ? new IrFunction(line, lexer) : new Entity(line));
    }
    all(Kind.ATTRIBUTES).forEach(group -> attributeGroups.put(group.name(), group.last().inner()));
  }

  /** Adds those globals and functions of this text whose names the module does not have yet. */
  public void addMissing(String text) {
    Set<String> taken = entities.stream().map(each -> each.symbol().text()).collect(toSet());
    List<Entity> added = new IrModule("\n" + text).entities;
    added.stream().filter(each -> !taken.contains(each.symbol().text())).forEach(entities::add);
  }

  /** The module's own list, from which entities may be removed. */
  public List<Entity> entities() {
    return entities;
  }

  public Stream<Entity> all(Kind kind) {
    return entities.stream().filter(entity -> entity.kind() == kind);
  }

  /** The functions that have a body. */
  public List<IrFunction> functions() {
    return entities.stream()
        .filter(IrFunction.class::isInstance)
        .map(IrFunction.class::cast)
        .toList();
  }

  /** The module's {@code triple} or {@code datalayout}; empty if it has none. */
  public String target(String property) {
    return all(Kind.OTHER).map(line -> line.from(property).get(2).name()).collect(joining());
  }

  /** The attributes that a function or call names by number, as in {@code #3}. */
  public Phrase attributes(Phrase line) {
    Token number = line.find(token -> token.text().startsWith("#"));
    return attributeGroups.getOrDefault(number.text(), Phrase.EMPTY);
  }

  public String text() {
    return entities.stream().flatMap(Entity::lines).map(Phrase::source).collect(joining());
  }
}
