import org.jspecify.annotations.NullMarked;

/** liboffloadprof.so, which holds clang's host entry points and the load hooks, and its binding. */
@NullMarked
module dev.offloadprof.nativelib {
  requires static transitive org.jspecify;

  exports dev.offloadprof.nativelib to
      dev.offloadprof.panama;
}
