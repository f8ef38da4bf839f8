/**
 * The profiler with its HIP and CUDA back ends. An application may as well require {@code
 * dev.offloadprof}, which finds the back ends on the module path; this module also brings them into
 * an image that jlink makes.
 */
module dev.offloadprof.library {
  requires transitive dev.offloadprof;
  requires dev.offloadprof.panama;
}
