package dev.offloadprof.ptx;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.ptx.flow.FlowGraph;
import dev.offloadprof.ptx.flow.Loops;
import dev.offloadprof.ptx.flow.TripBounds;
import dev.offloadprof.ptx.syntax.PtxModule;
import java.io.IOException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A bound that is too low would let a 32-bit counter wrap. */
class TripBoundsTest {
  private static final String UP_TO_48 = "add.s32 %r1, %r1, 1; setp.lt.s32 %p1, %r1, 48;";

  private static byte[] loop(String start, String body) {
    return """
        .version 7.0
        .target sm_80
        .address_size 64
        .visible .entry k() {
        .reg .pred %%p<4>; .reg .b32 %%r<4>; .reg .b64 %%rd<2>;
        mov.u32 %%r1, %s;
        again: %s
        @%%p1 bra again;
        done: ret;
        }
        """
        .formatted(start, body)
        .getBytes(UTF_8);
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      value = {
        "0    # 48         # " + UP_TO_48,
        "0    # 48         # @%p2 bra done; " + UP_TO_48,
        "3    # 12         # @%p2 bra done; add.s32 %r1, %r1, 4; setp.ne.s32 %p1, %r1, 51;",
        "0    # 256        # add.s32 %r1, %r1, 1; setp.lt.u32 %p2, %r1, 256; and.pred %p1, %p2, %p3;",
        "0    # 4294967295 # @%p2 bra done; add.s32 %r1, %r1, 1; setp.lt.u32 %p1, %r1, %r2;",
        "%r2  # 1073741824 # add.s32 %r1, %r1, -4; setp.ne.s32 %p1, %r1, 0;",
        "%r2  # 4294967296 # add.s32 %r1, %r1, -1; setp.ne.s32 %p1, %r1, 0;",
        "%r2  # 33         # shr.u32 %r1, %r1, 1; setp.ne.s32 %p1, %r1, 0;",
        // These tests may stay true for ever, while the other way out ends the loop at any time.
        "0    # Infinity   # @%p2 bra done; add.s32 %r1, %r1, 4; setp.ne.s32 %p1, %r1, 51;",
        "1    # Infinity   # @%p2 bra done; shl.b32 %r1, %r1, 1; setp.le.u32 %p1, %r1, %r2;",
        "0    # Infinity   # @%p2 bra done; add.s32 %r1, %r1, 2; setp.lt.s32 %p1, %r1, 2147483647;",
        "1    # Infinity   # shl.b32 %r1, %r1, 1; setp.le.u32 %p2, %r1, %r2; and.pred %p1, %p2, %p3;",
        // Something else has a say in the register, its limit or the test.
        "0    # Infinity   # ld.global.v2.u32 {%r2, %r1}, [%rd1]; " + UP_TO_48,
        "0    # Infinity   # @%p2 " + UP_TO_48,
        "0    # Infinity   # @%p2 bra again; " + UP_TO_48,
        "0    # Infinity   # " + UP_TO_48 + " or.pred %p1, %p1, %p2;",
        "0    # Infinity   # add.s32 %r1, %r1, 1; setp.lt.or.s32 %p1, %r1, 48, %p2;",
        "0    # Infinity   # add.s32 %r2, %r2, 1; add.s32 %r1, %r1, 1; setp.ne.s32 %p1, %r1, %r2;",
        "0    # Infinity   # add.s64 %rd1, %rd1, 1; setp.ne.s64 %p1, %rd1, 0;"
      })
  void aBoundHoldsForEveryRunThatEnds(String start, double bound, String body) throws IOException {
    PtxModule module = PtxModule.read(loop(start, body));
    Loops loops = new Loops(new FlowGraph(module.functions().get(0), call -> false));

    assertThat(TripBounds.of(module, loops, loops.outermost().get(0))).isEqualTo(bound);
  }

  @Test
  void aShortLoopInAnUnboundedOneCountsIn64Bits() throws IOException {
    String inner =
        "mov.u32 %r2, 0; inner: add.s32 %r2, %r2, 1; setp.lt.s32 %p2, %r2, 9; @%p2 bra inner;";

    assertThat(rewritten(inner + UP_TO_48))
        .contains(".b32 %opf_count")
        .doesNotContain(".b64 %opf_count");
    assertThat(rewritten(inner + "ld.global.u32 %r1, [%rd1]; setp.ne.s32 %p1, %r1, 0;"))
        .contains(".b64 %opf_count")
        .doesNotContain(".b32 %opf_count");
  }

  private static String rewritten(String body) throws IOException {
    return new String(PtxRewriter.of(loop("0", body)).rewrite(RewriteRequest.PROFILE), UTF_8);
  }
}
