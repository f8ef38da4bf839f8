package dev.offloadprof.nativelib;

/** A stretch of device memory. */
public record DeviceRange(long address, long size) {}
