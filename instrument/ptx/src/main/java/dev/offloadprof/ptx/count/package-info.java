/** Decides where a function counts, and writes it again with that code in it. */
package dev.offloadprof.ptx.count;
