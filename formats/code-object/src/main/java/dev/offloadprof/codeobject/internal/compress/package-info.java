/**
 * Unpacks the zstd, LZ4 and zlib data in images. zlib is the JDK's. The other two are written here
 * because this runs in the user's process, and the libraries for them bring {@code Unsafe}, with
 * its warnings, or a JNI library that could clash with the application's own copy.
 */
package dev.offloadprof.codeobject.internal.compress;
