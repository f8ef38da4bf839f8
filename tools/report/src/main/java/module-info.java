import org.jspecify.annotations.NullMarked;

/** Coverage and divergence reports. Start at {@link dev.offloadprof.report.CoverageReport}. */
@NullMarked
module dev.offloadprof.report {
  requires dev.offloadprof.codeobject;
  requires dev.offloadprof.nativelib;

  exports dev.offloadprof.report;
  exports dev.offloadprof.report.internal.names to
      dev.offloadprof.junit;
}
