/**
 * Reads PTX into functions and statements. Only control flow, calls and source positions are taken
 * apart; everything else is kept as a range of the text, and so passes through unchanged. Operands
 * and declarations are read from their ranges on demand.
 */
package dev.offloadprof.ptx.syntax;
