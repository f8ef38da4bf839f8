package dev.offloadprof.mock.internal.ptx.isa;

import dev.offloadprof.mock.internal.ptx.machine.Fault;
import dev.offloadprof.mock.internal.ptx.machine.Frame;
import dev.offloadprof.mock.internal.ptx.machine.Launch;
import dev.offloadprof.mock.internal.ptx.machine.SharedMemory;
import dev.offloadprof.mock.internal.ptx.machine.Wave;

/** {@code %tid.x} and its kin. */
final class SpecialRegisters {
  /** Workgroups are dealt out to so many multiprocessors, as in driver.c. */
  private static final int MULTIPROCESSORS = 4;

  interface Reading {
    long of(Frame frame, int lane);
  }

  private SpecialRegisters() {}

  static boolean differsByLane(String name) {
    return name.startsWith("%tid") || name.startsWith("%lane");
  }

  static Reading named(String name) {
    int axis =
        name.length() > 2 && name.charAt(name.length() - 2) == '.'
            ? "xyz".indexOf(name.charAt(name.length() - 1))
            : -1;
    return axis < 0 ? scalar(name) : alongAxis(name.substring(0, name.length() - 2), axis);
  }

  /** Each workgroup is a cluster of its own. */
  private static Reading alongAxis(String name, int axis) {
    return switch (name) {
      case "%tid" ->
          (frame, lane) ->
              shape(frame).workgroup().coordinate(frame.wave().firstThread() + lane, axis);
      case "%ntid" -> (frame, lane) -> shape(frame).workgroup().size(axis);
      case "%ctaid", "%clusterid" ->
          (frame, lane) -> shape(frame).grid().coordinate(launch(frame).workgroup(), axis);
      case "%nctaid", "%nclusterid" -> (frame, lane) -> shape(frame).grid().size(axis);
      case "%cluster_ctaid" -> (frame, lane) -> 0;
      case "%cluster_nctaid" -> (frame, lane) -> 1;
      default -> throw Fault.unsupported("the register " + name);
    };
  }

  private static Reading scalar(String name) {
    return switch (name) {
      case "WARP_SZ" -> (frame, lane) -> Wave.SIZE;
      case "%laneid" -> (frame, lane) -> lane;
      case "%warpid" -> (frame, lane) -> frame.wave().firstThread() / Wave.SIZE;
      case "%nwarpid" -> (frame, lane) -> 64;
      case "%smid" -> (frame, lane) -> launch(frame).workgroup() % MULTIPROCESSORS;
      case "%nsmid" -> (frame, lane) -> MULTIPROCESSORS;
      case "%lanemask_eq" -> (frame, lane) -> 1L << lane;
      case "%lanemask_lt" -> (frame, lane) -> (1L << lane) - 1;
      case "%lanemask_le" -> (frame, lane) -> (2L << lane) - 1;
      case "%lanemask_gt" -> (frame, lane) -> -2L << lane;
      case "%lanemask_ge" -> (frame, lane) -> -1L << lane;
      case "%reserved_smem_offset_1" -> (frame, lane) -> SharedMemory.RESERVED_START;
      case "%dynamic_smem_size" -> (frame, lane) -> shape(frame).dynamicSharedBytes();
      case "%clock", "%clock64", "%globaltimer", "%globaltimer_lo" ->
          (frame, lane) -> launch(frame).readClock();
      case "%clock_hi", "%globaltimer_hi", "%cluster_ctarank" -> (frame, lane) -> 0;
      case "%cluster_nctarank" -> (frame, lane) -> 1;
      case "%envreg1", "%envreg2" -> throw Fault.unsupported("a cooperative launch");
      default ->
          throw Fault.unsupported(
              name.startsWith("%") ? "the register " + name : "the undefined " + name);
    };
  }

  private static Launch launch(Frame frame) {
    return frame.wave().launch();
  }

  private static Launch.Shape shape(Frame frame) {
    return launch(frame).shape();
  }
}
