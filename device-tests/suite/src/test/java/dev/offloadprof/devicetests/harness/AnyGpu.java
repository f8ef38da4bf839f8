package dev.offloadprof.devicetests.harness;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Tag;

/** Tests that do not depend on HIP, and so also run with {@code -Dtest.gpu=sm_90}. */
@Retention(RetentionPolicy.RUNTIME)
@Tag("any-gpu")
public @interface AnyGpu {}
