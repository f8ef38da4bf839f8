/**
 * Reads LLVM's textual IR, laid out in lines as LLVM prints it. The reader knows how IR is
 * punctuated but few of its keywords, so what another LLVM release adds passes through. Whatever is
 * not edited is written back as it was, comments included.
 */
package dev.offloadprof.compiler.internal.ir;
