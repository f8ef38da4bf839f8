import org.jspecify.annotations.NullMarked;

/** LLVM's profile formats. Knows no GPU. */
@NullMarked
module dev.offloadprof.format {
  requires static transitive org.jspecify;

  exports dev.offloadprof.format;
  exports dev.offloadprof.format.coverage;
  exports dev.offloadprof.format.merge;
}
