package dev.offloadprof.devicetests.harness;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import org.junit.jupiter.api.Tag;

/** Tests that need a real NVIDIA GPU, and run only with {@code -Dtest.gpu=sm_90} or the like. */
@Retention(RetentionPolicy.RUNTIME)
@Tag("nvidia")
public @interface OnNvidia {}
