package dev.offloadprof.report;

/**
 * A boolean expression with its modified condition/decision coverage.
 *
 * @param symbol that of its function; each instantiation of a template has a decision of its own
 * @param line where it starts; for one in a macro, where the macro is used
 * @param conditions the operands that were seen to change the result alone, out of those that are
 *     not constant
 */
public record Decision(String symbol, int line, Ratio conditions) {}
