package dev.offloadprof.codeobject.internal.layout;

import java.util.List;

/** The names that LLVM and our device runtime give to the parts of a profile. */
public final class ProfileSymbols {
  public static final String RECORDS_SECTION = "__llvm_prf_data";
  public static final String COUNTERS_SECTION = "__llvm_prf_cnts";
  public static final String BITMAP_SECTION = "__llvm_prf_bits";
  public static final String UNIFORM_SECTION = "__llvm_prf_ucnts";
  public static final String NAMES_SECTION = "__llvm_prf_names";
  public static final String COVMAP_SECTION = "__llvm_covmap";
  public static final String COVFUN_SECTION = "__llvm_covfun";
  public static final String COVERAGE_NAMES_SECTION = "__llvm_covnames";

  // These are followed by a function's name or hash.
  public static final String RECORD = "__profd_";
  public static final String COUNTERS = "__profc_";
  public static final String BITMAP = "__profbm_";
  public static final String UNIFORM = "__llvm_prf_unifcnt_";
  public static final String COVERAGE_RECORD = "__covrec_";

  // These may be followed by a suffix that tells translation units apart.
  public static final String NAMES = "__llvm_prf_nm";
  public static final String COVERAGE_MAPPING = "__llvm_coverage_mapping";

  /** A byte that HIP code exports for each translation unit, from clang 19 on. */
  public static final String UNIT_ID = "__hip_cuid_";

  public static final String VERSION = "__llvm_profile_raw_version";
  public static final String FILE_NAME = "__llvm_profile_filename";
  public static final String SHARD_CONTROL = "__offloadprof_shards";
  public static final String SAMPLING_BITS = "__offloadprof_sampling_bits";

  /** The checksums of the sources. The name goes on with an id of the build, in hex. */
  public static final String SOURCES = "__offloadprof_sources_";

  /** Where a unit's waves are counted. The name goes on with an id of the unit, in hex. */
  public static final String WAVE_MAP = "__offloadprof_waves_";

  public static final int SHARD_CONTROL_BYTES = 32;

  /** Starts the name of each global that is particular to rewritten PTX. */
  public static final String REWRITTEN = "__offloadprof_ptx_";

  /** Starts the name of each global in which {@code compile} has joined those of all functions. */
  public static final String PACKED = "__offloadprof_packed_";

  /** One of these starts the name of each global above. */
  public static final List<String> GLOBAL_PREFIXES =
      List.of(
          RECORD,
          COUNTERS,
          BITMAP,
          UNIFORM,
          COVERAGE_RECORD,
          NAMES,
          COVERAGE_MAPPING,
          VERSION,
          FILE_NAME,
          SHARD_CONTROL,
          SAMPLING_BITS,
          SOURCES,
          WAVE_MAP,
          REWRITTEN,
          PACKED);

  private ProfileSymbols() {}
}
