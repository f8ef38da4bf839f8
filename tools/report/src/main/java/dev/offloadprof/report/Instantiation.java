package dev.offloadprof.report;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * One of several functions that were made from the same text.
 *
 * @param number from 1, among those of its file
 * @param copies one for each build whose code for it differs
 */
record Instantiation(int number, List<FunctionCoverage> copies) {
  /** In the order of the file. A function that is alone in its place is none. */
  static List<Instantiation> allIn(FileCoverage file) {
    Map<Long, Map<String, List<FunctionCoverage>>> byStart = new TreeMap<>();
    for (FunctionCoverage function : file.functions()) {
      byStart
          .computeIfAbsent(function.start(), absent -> new LinkedHashMap<>())
          .computeIfAbsent(function.symbol(), absent -> new ArrayList<>(1))
          .add(function);
    }
    List<Instantiation> all = new ArrayList<>();
    for (Map<String, List<FunctionCoverage>> bySymbol : byStart.values()) {
      if (bySymbol.size() > 1) {
        bySymbol.values().forEach(copies -> all.add(new Instantiation(all.size() + 1, copies)));
      }
    }
    return all;
  }

  static NavigableMap<String, List<FunctionCoverage>> bySymbol(FileCoverage file) {
    NavigableMap<String, List<FunctionCoverage>> functions = new TreeMap<>();
    for (FunctionCoverage function : file.allFunctions()) {
      functions.computeIfAbsent(function.symbol(), absent -> new ArrayList<>(1)).add(function);
    }
    return functions;
  }

  FunctionCoverage function() {
    return copies.get(0);
  }

  /** The file as if it held nothing but this function and its lambdas. */
  FileCoverage alone(FileCoverage file, NavigableMap<String, List<FunctionCoverage>> bySymbol) {
    // The symbol of whatever a function declares starts with the function's own.
    String local = "_ZZ" + function().symbol().replaceFirst("^_Z", "") + "E";
    List<FunctionCoverage> functions = new ArrayList<>(copies);
    bySymbol.subMap(local, local + Character.MAX_VALUE).values().forEach(functions::addAll);

    FileCoverage alone = new FileCoverage(file.path(), file.scope());
    for (FunctionCoverage function : functions) {
      alone.add(function);
      function.allBranches().forEach(alone::add);
      function.texts().stream()
          .filter(text -> text.get(0).macroUse() == null)
          .forEach(alone::addText);
    }
    alone.summarize();
    return alone;
  }
}
