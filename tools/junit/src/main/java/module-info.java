import org.jspecify.annotations.NullMarked;

/** Device counts in JUnit tests. Start at {@link dev.offloadprof.junit.ProfileKernels}. */
@NullMarked
module dev.offloadprof.junit {
  requires transitive dev.offloadprof;
  requires transitive org.junit.jupiter.api;
  requires dev.offloadprof.report;

  exports dev.offloadprof.junit;

  opens dev.offloadprof.junit to
      org.junit.platform.commons;
}
