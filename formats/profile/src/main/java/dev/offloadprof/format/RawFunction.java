package dev.offloadprof.format;

/**
 * A function's record in a raw profile, without its pointers.
 *
 * @param nameRef the key of its name, see {@link ProfileNames#nameRef}
 * @param hash the compiler's hash of its control flow
 */
public record RawFunction(
    long nameRef, long hash, int counterCount, int bitmapByteCount, ValueSites valueSites) {}
