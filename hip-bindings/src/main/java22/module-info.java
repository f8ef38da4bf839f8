/** jextract's output for the functions that the profiler calls. */
module dev.offloadprof.bindings.hip {
  exports dev.offloadprof.bindings.hip to
      dev.offloadprof.panama;
}
