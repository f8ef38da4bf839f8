import org.jspecify.annotations.NullMarked;

/** Mock HIP, HSA and CUDA libraries that run kernels on the CPU. */
@NullMarked
module dev.offloadprof.mock {
  requires dev.offloadprof.nativelib;
  requires dev.offloadprof.ptx;
  requires static org.jspecify;
  requires transitive dev.offloadprof.compiler;

  exports dev.offloadprof.mock;
}
