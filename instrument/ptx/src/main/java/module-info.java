import org.jspecify.annotations.NullMarked;

/** Reads finished PTX, and rewrites it so that it counts. Knows no GPU runtime. */
@NullMarked
module dev.offloadprof.ptx {
  requires transitive dev.offloadprof.codeobject;

  exports dev.offloadprof.ptx to
      dev.offloadprof;
  exports dev.offloadprof.ptx.flow to
      dev.offloadprof.mock;
  exports dev.offloadprof.ptx.syntax to
      dev.offloadprof.mock;
}
