package dev.offloadprof.report;

/**
 * A line that holds code.
 *
 * @param number from 1
 * @param count how many threads ran it, summed over the instantiations of a template
 */
public record LineCoverage(int number, long count) {}
