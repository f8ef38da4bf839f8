package dev.offloadprof.codeobject;

/**
 * A code object's coverage mapping, laid out as in an ELF file even where it came from the globals
 * of PTX or a cubin.
 *
 * @param covmap {@code __llvm_covmap}: each translation unit's header and file names, aligned to 8
 * @param covfun {@code __llvm_covfun}: the function records, each aligned to 8
 * @param names {@code __llvm_prf_names}: the names that the records refer to
 */
@SuppressWarnings("ArrayRecordComponent")
public record CoverageSections(byte[] covmap, byte[] covfun, byte[] names) {}
