package dev.offloadprof.mock.internal.ptx.isa;

import static java.util.stream.Collectors.joining;

import dev.offloadprof.mock.internal.ptx.machine.Fault;
import dev.offloadprof.mock.internal.ptx.machine.Frame;
import dev.offloadprof.mock.internal.ptx.machine.Host;
import dev.offloadprof.mock.internal.ptx.machine.Launch;
import dev.offloadprof.mock.internal.ptx.machine.Memory;
import dev.offloadprof.mock.internal.ptx.machine.Slot;
import java.util.List;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** The functions that PTX calls and the driver supplies. */
final class SystemCalls {
  /** Flags, width, precision, length and conversion. */
  private static final Pattern CONVERSION =
      Pattern.compile(
          "%([-+ #0]*)(\\*|\\d*)(\\.\\*|\\.\\d*|)(hh?|ll?|[zjt]|)([diouxXcpeEfFgGaAs%])");

  private SystemCalls() {}

  static Optional<Decoding.LaneAction> named(
      String name, List<Slot> arguments, List<Slot> results) {
    SpecialRegisters.Reading call =
        switch (name + "/" + arguments.size()) {
          case "vprintf/2" -> (frame, lane) -> print(frame, lane, values(arguments, frame, lane));
          case "__assertfail/5" ->
              (frame, lane) -> fail(frame, lane, values(arguments, frame, lane));
          case "malloc/1" ->
              (frame, lane) -> host(frame).allocate(arguments.get(0).read(frame, lane));
          case "free/1" ->
              (frame, lane) -> {
                host(frame).free(arguments.get(0).read(frame, lane));
                return 0;
              };
          default -> null;
        };
    if (call == null) {
      return Optional.empty();
    }
    return Optional.of(
        (frame, lane) -> {
          long result = call.of(frame, lane);
          results.forEach(slot -> slot.write(frame, lane, 0, slot.bytes(), result));
        });
  }

  private static long[] values(List<Slot> arguments, Frame frame, int lane) {
    return arguments.stream().mapToLong(slot -> slot.read(frame, lane)).toArray();
  }

  private static Host host(Frame frame) {
    return frame.wave().launch().host();
  }

  /** The arguments of {@code printf}, which lie in a buffer, each at a multiple of its size. */
  private static final class Packed {
    private final Memory memory;
    private final int lane;
    private long next;
    private int taken;

    Packed(Memory memory, int lane, long start) {
      this.memory = memory;
      this.lane = lane;
      this.next = start;
    }

    long take(int bytes) {
      long at = (next + bytes - 1) & -bytes;
      next = at + bytes;
      taken++;
      return memory.load(lane, at, bytes);
    }
  }

  /** Returns the number of arguments, as CUDA's {@code printf} does. */
  private static long print(Frame frame, int lane, long[] formatAndBuffer) {
    if (formatAndBuffer[0] == 0) {
      return -1;
    }
    Host host = host(frame);
    String format = frame.memory().string(lane, formatAndBuffer[0]);
    Packed packed = new Packed(frame.memory(), lane, formatAndBuffer[1]);
    Matcher next = CONVERSION.matcher(format);
    int printed = 0;
    for (; next.find(); printed = next.end()) {
      host.print("%s", format.substring(printed, next.start()));
      String width = next.group(2).equals("*") ? "" + (int) packed.take(4) : next.group(2);
      String precision = next.group(3);
      if (precision.equals(".*")) {
        int digits = (int) packed.take(4);
        precision = digits < 0 ? "" : "." + digits;
      }
      String start = "%" + next.group(1) + width + precision;
      String length = next.group(4);
      String conversion = next.group(5);
      switch (conversion) {
        case "%" -> host.print("%s", "%");
        case "s" -> {
          long text = packed.take(8);
          host.print(start + "s", text == 0 ? "(null)" : frame.memory().string(lane, text));
        }
        case "c" -> host.print(start + "c", packed.take(4));
        case "d", "i", "o", "u", "x", "X" ->
            host.print(
                start + length + conversion,
                packed.take(length.isEmpty() || length.startsWith("h") ? 4 : 8));
        default -> host.print(start + conversion, packed.take(8));
      }
    }
    host.print("%s", format.substring(printed));
    return packed.taken;
  }

  /** The arguments are the condition, the file, the line and the function. */
  private static long fail(Frame frame, int lane, long[] arguments) {
    Memory memory = frame.memory();
    Launch launch = frame.wave().launch();
    host(frame)
        .complain(
            "%s:%d: %s: block: %s, thread: %s Assertion `%s` failed."
                .formatted(
                    memory.string(lane, arguments[1]),
                    arguments[2],
                    memory.string(lane, arguments[3]),
                    coordinates(launch.shape().grid(), launch.workgroup()),
                    coordinates(launch.shape().workgroup(), frame.wave().firstThread() + lane),
                    memory.string(lane, arguments[0])));
    throw new Fault(Fault.Kind.ASSERTION, "failed an assertion");
  }

  private static String coordinates(Launch.Extent extent, long number) {
    return IntStream.range(0, 3)
        .mapToObj(axis -> Long.toString(extent.coordinate(number, axis)))
        .collect(joining(",", "[", "]"));
  }
}
