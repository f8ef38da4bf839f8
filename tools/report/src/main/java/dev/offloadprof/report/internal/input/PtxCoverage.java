package dev.offloadprof.report.internal.input;

import dev.offloadprof.codeobject.rewritten.CountedFunction;
import dev.offloadprof.codeobject.rewritten.CoveredFunction;
import dev.offloadprof.format.Counts;
import dev.offloadprof.format.ProfileFormatException;
import dev.offloadprof.format.ProfileNames;
import dev.offloadprof.format.internal.coverage.Counter;
import dev.offloadprof.format.internal.coverage.Expressions;
import dev.offloadprof.format.internal.coverage.FunctionMapping;
import dev.offloadprof.format.internal.coverage.Position;
import dev.offloadprof.format.internal.coverage.Region;
import dev.offloadprof.report.internal.model.Launches;
import dev.offloadprof.report.internal.model.MappedCounts;
import dev.offloadprof.report.internal.model.Signed;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * Turns the counts of unoptimised PTX into the regions that clang would have given. PTX knows where
 * a statement starts but not where it ends, so its region runs to the next one on its line.
 */
final class PtxCoverage {
  /** For a condition, the column is its number among those of its line. */
  private record Place(String file, int line, int column) {
    static final Comparator<Place> ORDER =
        Comparator.comparing(Place::file)
            .thenComparingInt(Place::line)
            .thenComparingInt(Place::column);
  }

  private record Definition(String name, Place start) {}

  private record Sides(long whenTrue, long whenFalse, boolean canBeFalse) {
    Sides plus(Sides other) {
      return new Sides(
          Signed.add(whenTrue, other.whenTrue),
          Signed.add(whenFalse, other.whenFalse),
          canBeFalse || other.canBeFalse);
    }
  }

  /** The sum over all copies of one function of the source. */
  private static final class Sum {
    final NavigableMap<Place, Long> statements = new TreeMap<>(Place.ORDER);
    final Map<Place, Sides> conditions = new TreeMap<>(Place.ORDER);
    final Launches launches = new Launches();
  }

  private final Map<Definition, Sum> sums = new LinkedHashMap<>();

  /** {@code files} has the path of each of the module's sources. */
  void add(CoveredFunction function, long[] counters, List<String> files) {
    for (CoveredFunction.Body body : function.bodies()) {
      Place start = placeOf(body.start(), files);
      Sum sum = sums.computeIfAbsent(new Definition(body.name(), start), absent -> new Sum());
      if (function.launchCounter() != CountedFunction.NO_COUNTER
          && body.name().equals(function.name())) {
        sum.launches.add(counters[function.launchCounter()]);
      }

      Map<Place, Long> busiest = new HashMap<>();
      for (CoveredFunction.Statement statement : body.statements()) {
        busiest.merge(
            placeOf(statement.position(), files), counters[statement.counter()], Math::max);
      }
      busiest.put(start, counters[body.entryCounter()]);
      busiest.forEach((place, count) -> sum.statements.merge(place, count, Signed::add));

      Map<Place, Integer> onLine = new HashMap<>();
      for (CoveredFunction.Condition condition : body.conditions()) {
        Place at = placeOf(condition.position(), files);
        int number = onLine.merge(new Place(at.file, at.line, 0), 1, Integer::sum);
        boolean canBeFalse = condition.falseCounter() != CountedFunction.NO_COUNTER;
        Sides sides =
            new Sides(
                counters[condition.trueCounter()],
                canBeFalse ? counters[condition.falseCounter()] : 0,
                canBeFalse);
        sum.conditions.merge(new Place(at.file, at.line, number), sides, Sides::plus);
      }
    }
  }

  /** A function's own position has the column 0, and regions start at 1. */
  private static Place placeOf(CoveredFunction.Position position, List<String> files) {
    return new Place(files.get(position.file()), position.line(), Math.max(1, position.column()));
  }

  List<MappedCounts> functions() throws ProfileFormatException {
    List<MappedCounts> functions = new ArrayList<>();
    for (Map.Entry<Definition, Sum> function : sums.entrySet()) {
      functions.add(new Regions(function.getKey(), function.getValue()).mapped());
    }
    return functions;
  }

  /** The mapping of one function, with a counter for each count. */
  private static final class Regions {
    private final Definition definition;
    private final Launches launches;
    private final Map<String, Integer> files = new LinkedHashMap<>();
    private final List<Region> regions = new ArrayList<>();
    private final List<Long> counts = new ArrayList<>();

    Regions(Definition definition, Sum sum) {
      this.definition = definition;
      this.launches = sum.launches;
      // The first region says where the function is, and how often it was entered.
      addStatement(definition.start, sum.statements);
      for (Place place : sum.statements.keySet()) {
        if (!place.equals(definition.start)) {
          addStatement(place, sum.statements);
        }
      }
      sum.conditions.forEach(
          (place, sides) ->
              add(
                  Region.Kind.BRANCH,
                  place,
                  place.column,
                  counterFor(sides.whenTrue),
                  sides.canBeFalse ? counterFor(sides.whenFalse) : Counter.ZERO));
    }

    private void addStatement(Place place, NavigableMap<Place, Long> statements) {
      Place next = statements.higherKey(place);
      boolean sharesLine = next != null && next.file.equals(place.file) && next.line == place.line;
      int end = next != null && sharesLine ? next.column : Position.END_OF_LINE;
      add(
          Region.Kind.CODE,
          place,
          end,
          counterFor(statements.getOrDefault(place, 0L)),
          Counter.ZERO);
    }

    private void add(Region.Kind kind, Place place, int endColumn, int counter, int falseCounter) {
      int file = files.computeIfAbsent(place.file, absent -> files.size());
      long start = Position.of(place.line, place.column);
      long end = Position.of(place.line, endColumn);
      regions.add(new Region(kind, file, start, end, counter, falseCounter, 0, null));
    }

    private int counterFor(long count) {
      counts.add(count);
      return Counter.measured(counts.size() - 1);
    }

    MappedCounts mapped() throws ProfileFormatException {
      String name = definition.name;
      FunctionMapping mapping =
          new FunctionMapping(
              name,
              ProfileNames.nameRef(name),
              1,
              List.copyOf(files.keySet()),
              0,
              regions,
              Expressions.none(),
              counts.size());
      long[] counters = counts.stream().mapToLong(Long::longValue).toArray();
      Counts all = new Counts(counters, new byte[0], false);
      return new MappedCounts(mapping, all, List.of(), launches.total(all), "rewritten PTX");
    }
  }
}
