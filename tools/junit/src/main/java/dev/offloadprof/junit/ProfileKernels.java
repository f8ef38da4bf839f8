package dev.offloadprof.junit;

import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Inherited;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.parallel.ResourceLock;
import org.junit.jupiter.api.parallel.Resources;

/**
 * Starts the profiler, and lets each test take a {@link KernelCounts} parameter.
 *
 * <pre>{@code
 * @ProfileKernels
 * class ClampTest {
 *   @Test
 *   void raisesLowValues(KernelCounts counts) {
 *     kernels.clamp(values, 0, 10);
 *     counts.assertRan("clamp");
 *     counts.assertLineRan("kernels.cu", 7);
 *   }
 * }
 * }</pre>
 *
 * <p>The device counts for the whole process. So under parallel execution these tests run alone,
 * like those that are {@link org.junit.jupiter.api.parallel.Isolated}.
 */
@Documented
@Inherited
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.TYPE, ElementType.METHOD})
@ExtendWith(KernelCountsExtension.class)
@ResourceLock(Resources.GLOBAL)
@SuppressWarnings("exports") // Only JUnit needs the extension's class.
public @interface ProfileKernels {}
