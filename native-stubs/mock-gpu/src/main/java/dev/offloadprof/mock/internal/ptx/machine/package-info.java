/**
 * Runs decoded PTX: workgroups of waves, whose lanes run each instruction together. One thread runs
 * a launch, and nothing depends on time, so every run is the same.
 */
package dev.offloadprof.mock.internal.ptx.machine;
