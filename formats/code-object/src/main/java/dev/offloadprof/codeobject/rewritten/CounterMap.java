package dev.offloadprof.codeobject.rewritten;

import java.util.List;

/**
 * What the counters of one rewritten PTX module mean.
 *
 * @param id tells this module from others, and is the hash of each of its functions in a profile
 * @param files what the functions' file numbers refer to
 * @param functions in the order of their counters
 */
public record CounterMap(long id, List<SourceFile> files, List<CountedFunction> functions) {
  public CounterMap {
    files = List.copyOf(files);
    functions = List.copyOf(functions);
  }
}
