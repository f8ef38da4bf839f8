import org.jspecify.annotations.NullMarked;

/** Compiles HIP and CUDA kernels with clang, with the device runtime linked in. */
@NullMarked
module dev.offloadprof.compiler {
  requires static org.jspecify;
  requires dev.offloadprof.format;

  exports dev.offloadprof.compiler;
  exports dev.offloadprof.compiler.internal.ir to
      dev.offloadprof.mock;
}
