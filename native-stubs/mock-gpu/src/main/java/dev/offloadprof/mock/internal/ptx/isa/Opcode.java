package dev.offloadprof.mock.internal.ptx.isa;

import dev.offloadprof.mock.internal.ptx.machine.Fault;
import dev.offloadprof.mock.internal.ptx.machine.Space;
import dev.offloadprof.mock.internal.ptx.number.Rounding;
import dev.offloadprof.mock.internal.ptx.number.Type;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * An instruction's name and modifiers. Decoding takes each modifier that it understands, and one
 * that is left over makes the instruction unknown, where ignoring it could give a wrong result.
 */
final class Opcode {
  private final String text;
  private final String name;
  private final List<String> modifiers = new ArrayList<>();
  private final List<Type> types = new ArrayList<>();

  Opcode(String text) {
    this.text = text;
    List<String> parts = List.of(text.split("\\.", -1));
    name = parts.get(0);
    for (String part : parts.subList(1, parts.size())) {
      Type.named(part).ifPresentOrElse(types::add, () -> modifiers.add(part));
    }
  }

  String name() {
    return name;
  }

  Type type() {
    return type(0);
  }

  Type type(int index) {
    require(index < types.size());
    return types.get(index);
  }

  boolean isOnFloats() {
    return !types.isEmpty() && types.get(0).isFloat();
  }

  boolean has(String modifier) {
    return modifiers.contains(modifier);
  }

  boolean take(String modifier) {
    return modifiers.remove(modifier);
  }

  /** The first of these that it has; empty if none. */
  String takeOneOf(String... choices) {
    return Arrays.stream(choices).filter(this::take).findFirst().orElse("");
  }

  /** For modifiers that change nothing here, such as hints for a cache. */
  void ignore(Predicate<String> isHarmless) {
    modifiers.removeIf(isHarmless);
  }

  /** {@code suffix} is "i" for the modes that round to a whole number. */
  Optional<Rounding> takeRounding(String suffix) {
    return Arrays.stream(Rounding.values())
        .filter(mode -> take(mode.name().toLowerCase(Locale.ROOT) + suffix))
        .findFirst();
  }

  /** Empty for a generic address. */
  Optional<Space> takeSpace() {
    return switch (takeOneOf(
        "global",
        "const",
        "shared",
        "shared::cta",
        "local",
        "param",
        "param::entry",
        "param::func")) {
      case "" -> Optional.empty();
      case "global", "const" -> Optional.of(Space.GLOBAL);
      case "shared", "shared::cta" -> Optional.of(Space.SHARED);
      case "local" -> Optional.of(Space.LOCAL);
      default -> Optional.of(Space.PARAMETER);
    };
  }

  void require(boolean isKnown) {
    if (!isKnown) {
      throw unknown();
    }
  }

  void requireAllTaken() {
    require(modifiers.isEmpty());
  }

  Fault unknown() {
    return Fault.unsupported("the instruction " + text);
  }

  @Override
  public String toString() {
    return text;
  }
}
