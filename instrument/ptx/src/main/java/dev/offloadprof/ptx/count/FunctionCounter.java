package dev.offloadprof.ptx.count;

import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.rewritten.CountedFunction;

/** One way of counting in one function. */
public interface FunctionCounter {
  /** What its counters mean. */
  CountedFunction description();

  /** Writes what goes between the function's braces. */
  void writeBody(Output out) throws CodeObjectException;
}
