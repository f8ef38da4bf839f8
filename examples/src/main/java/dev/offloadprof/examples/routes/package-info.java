/**
 * One small program for each way in which JVM applications reach a GPU. None calls the profiler:
 * run them with {@code -javaagent:offloadprof.jar}. Their kernel is kernels/steps.hip.
 */
package dev.offloadprof.examples.routes;
