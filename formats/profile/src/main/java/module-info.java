import org.jspecify.annotations.NullMarked;

/** LLVM's profile formats. Knows no GPU. */
@NullMarked
module dev.offloadprof.format {
  requires static transitive org.jspecify;

  exports dev.offloadprof.format;
  exports dev.offloadprof.format.merge;
  exports dev.offloadprof.format.internal.coverage to
      dev.offloadprof,
      dev.offloadprof.report;
  exports dev.offloadprof.format.internal.shared to
      dev.offloadprof,
      dev.offloadprof.codeobject,
      dev.offloadprof.compiler,
      dev.offloadprof.report;
}
