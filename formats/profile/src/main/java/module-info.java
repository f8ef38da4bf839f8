import org.jspecify.annotations.NullMarked;

/** LLVM's profile formats. It calls no GPU runtime. */
@NullMarked
module dev.offloadprof.format {
  requires static transitive org.jspecify;

  exports dev.offloadprof.format;
  exports dev.offloadprof.format.merge;
  exports dev.offloadprof.format.internal to
      dev.offloadprof,
      dev.offloadprof.codeobject,
      dev.offloadprof.compiler,
      dev.offloadprof.report;
  exports dev.offloadprof.format.internal.coverage to
      dev.offloadprof,
      dev.offloadprof.compiler,
      dev.offloadprof.report;
  exports dev.offloadprof.format.internal.shared to
      dev.offloadprof,
      dev.offloadprof.codeobject,
      dev.offloadprof.compiler,
      dev.offloadprof.report;
}
