package dev.offloadprof.panama.internal.cuda;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.bindings.cuda.CudaHeaders;
import java.lang.reflect.Field;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The back end also runs where the bindings cannot, so it has its own copy of these. */
class CudaConstantsTest {
  @Test
  void equalTheBindings() throws ReflectiveOperationException {
    List<Field> constants =
        Stream.of(Cuda.class.getDeclaredFields())
            .filter(field -> field.getName().startsWith("CU"))
            .toList();

    assertThat(constants).isNotEmpty();
    for (Field constant : constants) {
      assertThat(constant.get(null))
          .as(constant.getName())
          .isEqualTo(CudaHeaders.class.getMethod(constant.getName()).invoke(null));
    }
  }
}
