import org.jspecify.annotations.NullMarked;

/** liboffloadprof.so, which holds the load hooks, and the one way in which Java calls C. */
@NullMarked
module dev.offloadprof.nativelib {
  requires static transitive org.jspecify;

  exports dev.offloadprof.nativelib to
      dev.offloadprof.mock,
      dev.offloadprof.panama,
      dev.offloadprof.report;
}
