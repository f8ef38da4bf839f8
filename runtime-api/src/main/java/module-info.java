import org.jspecify.annotations.NullMarked;

/** Collects LLVM profiles from GPU kernels. Start at {@link dev.offloadprof.OffloadProfiler}. */
@NullMarked
module dev.offloadprof {
  requires dev.offloadprof.codeobject;
  requires transitive dev.offloadprof.format;
  requires dev.offloadprof.ptx;
  requires org.slf4j;
  requires static java.management;
  requires static jdk.jfr;
  requires static transitive org.jspecify;

  exports dev.offloadprof;
  exports dev.offloadprof.internal to
      dev.offloadprof.panama,
      dev.offloadprof.spark;
  exports dev.offloadprof.internal.gpu to
      dev.offloadprof.panama;

  uses dev.offloadprof.internal.gpu.GpuRuntime;
  uses dev.offloadprof.internal.gpu.LoadHooks;
  uses dev.offloadprof.internal.rewrite.CoverageCompiler;
}
