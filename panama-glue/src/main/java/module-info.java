import org.jspecify.annotations.NullMarked;

/** The HIP and CUDA back ends of {@code dev.offloadprof}, which finds them as services. */
@NullMarked
module dev.offloadprof.panama {
  requires transitive dev.offloadprof;
  requires dev.offloadprof.bindings.cuda;
  requires dev.offloadprof.bindings.hip;
  requires dev.offloadprof.nativelib;
  requires static org.jspecify;

  provides dev.offloadprof.internal.gpu.GpuRuntime with
      dev.offloadprof.panama.internal.hip.HipRuntime,
      dev.offloadprof.panama.internal.cuda.CudaRuntime;
  provides dev.offloadprof.internal.gpu.LoadHooks with
      dev.offloadprof.panama.internal.hooks.NativeLoadHooks;
}
