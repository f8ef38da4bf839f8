package dev.offloadprof.mock.internal.ptx.machine;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One launch of a kernel. Its workgroups run one after the other. */
public final class Launch {
  /** Sizes along x, y and z. */
  public record Extent(int x, int y, int z) {
    public long count() {
      return (long) x * y * z;
    }

    public int size(int axis) {
      return axis == 0 ? x : axis == 1 ? y : z;
    }

    /** Things are numbered along x first. */
    public long coordinate(long number, int axis) {
      return axis == 0 ? number % x : axis == 1 ? number / x % y : number / x / y;
    }
  }

  public record Shape(Extent grid, Extent workgroup, int dynamicSharedBytes) {}

  /** So large that a loop which waits for the clock soon ends. */
  private static final int TICKS_PER_READING = 1000;

  private final Routine kernel;
  private final Shape shape;
  private final ByteBuffer parameters;
  private final GlobalMemory global;
  private final SharedMemory shared;
  private final Host host;
  private final List<Wave> waves = new ArrayList<>();
  private final Barriers barriers = new Barriers(waves);
  private final Map<Routine, Deque<Values[]>> spareRegisters = new HashMap<>();
  private long workgroup = -1;
  private long clock;

  public Launch(
      Routine kernel,
      Shape shape,
      ByteBuffer parameters,
      int staticSharedBytes,
      GlobalMemory global,
      Host host) {
    this.kernel = kernel;
    this.shape = shape;
    this.parameters = parameters;
    this.global = global;
    this.shared = new SharedMemory(shape.dynamicSharedBytes(), staticSharedBytes);
    this.host = host;
    for (int first = 0; first < shape.workgroup().count(); first += Wave.SIZE) {
      long lanes = Math.min(shape.workgroup().count() - first, Wave.SIZE);
      waves.add(new Wave(this, first, (int) ((1L << lanes) - 1)));
    }
  }

  /** Gives each wave of the next workgroup a turn, until all have ended. */
  public void runWorkgroup() {
    workgroup++;
    barriers.clear();
    shared.startWorkgroup();
    waves.forEach(wave -> wave.start(kernel));
    for (boolean moved = true; moved; ) {
      moved = false;
      for (Wave wave : waves) {
        moved |= wave.takeTurn();
      }
    }
    for (Wave wave : waves) {
      wave.requireEnded();
    }
  }

  public Shape shape() {
    return shape;
  }

  /** The number of the running workgroup. */
  public long workgroup() {
    return workgroup;
  }

  public long readClock() {
    clock += TICKS_PER_READING;
    return clock;
  }

  public Barriers barriers() {
    return barriers;
  }

  public Host host() {
    return host;
  }

  public GlobalMemory global() {
    return global;
  }

  SharedMemory shared() {
    return shared;
  }

  ByteBuffer parameters() {
    return parameters;
  }

  /** Compilers declare thousands of registers, too many to allocate for each wave. */
  Deque<Values[]> spareRegisters(Routine routine) {
    return spareRegisters.computeIfAbsent(routine, first -> new ArrayDeque<>());
  }
}
