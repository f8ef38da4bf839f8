import org.jspecify.annotations.NullMarked;

/** Finds the profile data in GPU code objects and their containers. Knows no GPU runtime. */
@NullMarked
module dev.offloadprof.codeobject {
  requires transitive dev.offloadprof.format;

  exports dev.offloadprof.codeobject to
      dev.offloadprof,
      dev.offloadprof.mock,
      dev.offloadprof.ptx,
      dev.offloadprof.report;
  exports dev.offloadprof.codeobject.images to
      dev.offloadprof,
      dev.offloadprof.mock,
      dev.offloadprof.ptx,
      dev.offloadprof.report;
  exports dev.offloadprof.codeobject.rewritten to
      dev.offloadprof,
      dev.offloadprof.ptx,
      dev.offloadprof.report;
  exports dev.offloadprof.codeobject.internal.nvptx to
      dev.offloadprof.ptx;
}
