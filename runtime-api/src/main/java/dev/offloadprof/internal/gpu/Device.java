package dev.offloadprof.internal.gpu;

/**
 * A GPU.
 *
 * @param id the same for all modules that one {@link DeviceModule#awaitIdle} waits for
 * @param name what its runtime calls it
 * @param architecture such as {@code gfx90a:sramecc+:xnack-} or {@code sm_90}
 */
public record Device(String id, String name, String architecture) {}
