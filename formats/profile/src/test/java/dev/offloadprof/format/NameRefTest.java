package dev.offloadprof.format;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Random;
import org.junit.jupiter.api.Test;

class NameRefTest {
  @Test
  void isTheStartOfTheJdksMd5AtEveryLength() throws NoSuchAlgorithmException {
    Random random = new Random(1);
    for (int length = 0; length < 1000; length++) {
      byte[] name = new byte[length];
      random.nextBytes(name);
      ByteBuffer digest = ByteBuffer.wrap(MessageDigest.getInstance("MD5").digest(name));

      assertThat(ProfileNames.nameRef(name))
          .isEqualTo(digest.order(ByteOrder.LITTLE_ENDIAN).getLong());
    }
  }
}
