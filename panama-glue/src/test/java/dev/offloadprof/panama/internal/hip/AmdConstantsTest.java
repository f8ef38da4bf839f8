package dev.offloadprof.panama.internal.hip;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.bindings.hip.HipHeaders;
import dev.offloadprof.bindings.hip.hipDeviceProp_tR0000;
import dev.offloadprof.bindings.hip.hipDeviceProp_tR0600;
import java.lang.reflect.Field;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The back ends also run where the bindings cannot, so they have their own copy of these. */
class AmdConstantsTest {
  @Test
  void hips() {
    assertThat(Hip.HIP_STREAM_NON_BLOCKING).isEqualTo(HipHeaders.hipStreamNonBlocking());
    assertThat(Hip.HIP_STREAM_CAPTURE_MODE_RELAXED)
        .isEqualTo(HipHeaders.hipStreamCaptureModeRelaxed());
    assertThat(Hip.HIP_ERROR_NOT_FOUND).isEqualTo(HipHeaders.hipErrorNotFound());
    assertThat(hipDeviceProp_tR0600.sizeof())
        .isEqualTo(Hip.PROPERTIES_SIZE)
        .isGreaterThan(hipDeviceProp_tR0000.sizeof());
    assertThat(hipDeviceProp_tR0600.gcnArchName$offset()).isEqualTo(Hip.ARCHITECTURE_OFFSET);
    assertThat(hipDeviceProp_tR0000.gcnArchName$offset()).isEqualTo(Hip.OLD_ARCHITECTURE_OFFSET);
    assertThat(List.of(hipDeviceProp_tR0600.name$offset(), hipDeviceProp_tR0000.name$offset()))
        .containsOnly(0L);
  }

  @Test
  void hsas() throws ReflectiveOperationException {
    List<Field> constants =
        Stream.of(Hsa.class.getDeclaredFields())
            .filter(field -> field.getName().startsWith("HSA_"))
            .toList();

    assertThat(constants).isNotEmpty();
    for (Field constant : constants) {
      assertThat(constant.get(null))
          .as(constant.getName())
          .isEqualTo(HipHeaders.class.getMethod(constant.getName()).invoke(null));
    }
  }
}
