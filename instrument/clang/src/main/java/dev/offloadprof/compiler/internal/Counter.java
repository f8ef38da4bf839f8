package dev.offloadprof.compiler.internal;

/** The constant addresses of a counter and of its uniform counter, each with its type. */
record Counter(String standard, String uniform) {}
