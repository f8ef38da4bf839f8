import org.jspecify.annotations.NullMarked;

/** Coverage and divergence reports. Start at {@link dev.offloadprof.report.CoverageReport}. */
@NullMarked
module dev.offloadprof.report {
  requires dev.offloadprof.codeobject;
  requires transitive dev.offloadprof.format;
  requires dev.offloadprof.nativelib;
  requires gg.jte.runtime;
  requires java.xml;
  requires static java.compiler; // For the annotation on the classes that jte generates.

  exports dev.offloadprof.report;
  exports dev.offloadprof.report.frontend;
  exports dev.offloadprof.report.internal.templates to
      gg.jte.runtime;
}
