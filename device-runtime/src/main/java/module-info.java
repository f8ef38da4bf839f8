import org.jspecify.annotations.NullMarked;

/** Compiles HIP and CUDA kernels with clang, with the device runtime linked in. */
@NullMarked
module dev.offloadprof.compiler {
  requires static org.jspecify;

  exports dev.offloadprof.compiler;
}
