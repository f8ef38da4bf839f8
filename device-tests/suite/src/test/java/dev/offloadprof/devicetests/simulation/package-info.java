/** Kernels that really run, with the code that counts in them: on the mock, or on a GPU. */
package dev.offloadprof.devicetests.simulation;
