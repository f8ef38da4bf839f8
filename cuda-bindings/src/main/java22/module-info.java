/** jextract's output for the functions that the profiler calls. */
module dev.offloadprof.bindings.cuda {
  exports dev.offloadprof.bindings.cuda to
      dev.offloadprof.panama;
}
