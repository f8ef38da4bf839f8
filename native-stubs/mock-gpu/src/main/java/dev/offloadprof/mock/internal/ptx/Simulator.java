package dev.offloadprof.mock.internal.ptx;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.offloadprof.codeobject.CodeObject;
import dev.offloadprof.codeobject.CodeObjectException;
import dev.offloadprof.codeobject.images.Images;
import dev.offloadprof.mock.internal.ptx.isa.Layout;
import dev.offloadprof.mock.internal.ptx.machine.Fault;
import dev.offloadprof.mock.internal.ptx.machine.GlobalMemory;
import dev.offloadprof.mock.internal.ptx.machine.Host;
import dev.offloadprof.mock.internal.ptx.machine.Launch;
import dev.offloadprof.ptx.syntax.Variable;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The process that the mock's libcuda starts. It answers each channel on a thread of its own. */
public final class Simulator implements Host {
  private static final int MEMORY_DESCRIPTOR = 3;

  /** As in simulator.h. */
  private enum Request {
    EXTRACT,
    LOAD,
    UNLOAD,
    LAUNCH,
    RUN_WORKGROUP
  }

  /** As in simulator.h. Every request is answered up to a {@code DONE}. */
  private enum Answer {
    DONE,
    PRINT_NUMBER,
    PRINT_TEXT,
    COMPLAIN,
    ALLOCATE,
    FREE
  }

  private static final int INVALID_IMAGE = 200;
  private static final int NO_BINARY_FOR_GPU = 209;
  private static final int INVALID_PTX = 218;
  private static final int UNKNOWN_ERROR = 999;

  private final Channel channel;
  private final GlobalMemory memory;

  /** By their addresses, for all channels. */
  private final Map<Long, Program> programs;

  private @Nullable Launch launch;

  private Simulator(Channel channel, GlobalMemory memory, Map<Long, Program> programs) {
    this.channel = channel;
    this.memory = memory;
    this.programs = programs;
  }

  /** The arguments are the number of channels, and the two addresses of device memory. */
  public static void main(String[] arguments) throws IOException {
    GlobalMemory memory =
        new MappedMemory(
            Channel.inherited(MEMORY_DESCRIPTOR),
            Long.parseLong(arguments[1]),
            Long.parseLong(arguments[2]));
    Map<Long, Program> programs = new ConcurrentHashMap<>();
    for (int i = 0; i < Integer.parseInt(arguments[0]); i++) {
      Channel channel = new Channel(MEMORY_DESCRIPTOR + 1 + 2 * i);
      new Thread(new Simulator(channel, memory, programs)::serve).start();
    }
  }

  /** Ends the process when the application has ended, even if a kernel never will. */
  private void serve() {
    try {
      while (true) {
        answer(Request.values()[(int) channel.read()]);
      }
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }

  private void answer(Request request) {
    try {
      switch (request) {
        case EXTRACT -> extract(channel.readBytes(), channel.readText());
        case LOAD -> load(channel.readText());
        case UNLOAD -> {
          programs.remove(channel.read());
          done(0, "");
        }
        case LAUNCH -> prepareLaunch();
        case RUN_WORKGROUP -> {
          Objects.requireNonNull(launch).runWorkgroup();
          done(0, "");
        }
      }
    } catch (Fault fault) {
      done(fault.kind().code(), String.valueOf(fault.getMessage()));
    } catch (CodeObjectException e) {
      done(
          request == Request.LOAD ? INVALID_PTX : INVALID_IMAGE,
          "cannot be loaded: " + e.getMessage());
    } catch (UncheckedIOException applicationEnded) {
      throw applicationEnded;
    } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
      StringWriter trace = new StringWriter();
      e.printStackTrace(new PrintWriter(trace));
      done(UNKNOWN_ERROR, "broke the simulator: " + trace);
    }
  }

  @SuppressWarnings("EnumOrdinal") // C numbers its twin in the same way.
  private Channel send(Answer answer) {
    return channel.write(answer.ordinal());
  }

  private Channel done(int error, String message) {
    return send(Answer.DONE).write(error).write(message.getBytes(UTF_8));
  }

  /** Finds the PTX in a fat binary, which may be compressed. */
  private void extract(byte[] fatBinary, String architecture) throws CodeObjectException {
    Optional<CodeObject> ptx = Images.parse(fatBinary).selectPtx(architecture);
    if (ptx.isEmpty()) {
      done(
          NO_BINARY_FOR_GPU,
          "has no PTX for %1$s, and the mock runs nothing else. Compile it with -arch=%1$s"
              .formatted(architecture));
    } else {
      byte[] text = ptx.get().bytes();
      done(0, "").write(text);
    }
  }

  private void load(String ptx) throws CodeObjectException {
    Program program = new Program(ptx);
    done(0, "").write(program.size()).write(program.globals().size());
    for (Program.Global global : program.globals()) {
      channel.write(global.name()).write(global.offset()).write(global.size());
    }
    channel.write(program.kernels().size());
    for (Program.Kernel kernel : program.kernels()) {
      channel.write(kernel.name()).write(kernel.parameters().size());
      for (Variable parameter : kernel.parameters()) {
        channel.write(Layout.sizeOf(parameter)).write(Layout.alignmentOf(parameter));
      }
    }
    long address = channel.read();
    if (address != 0) {
      program.placeAt(address, memory);
      programs.put(address, program);
    }
    done(0, "");
  }

  private void prepareLaunch() {
    long address = channel.read();
    String kernel = channel.readText();
    Launch.Shape shape = new Launch.Shape(readExtent(), readExtent(), (int) channel.read());
    List<byte[]> arguments = new ArrayList<>();
    for (long left = channel.read(); left > 0; left--) {
      arguments.add(channel.readBytes());
    }
    Program program = Objects.requireNonNull(programs.get(address));
    launch = program.launch(kernel, shape, arguments, memory, this);
    done(0, "");
  }

  private Launch.Extent readExtent() {
    return new Launch.Extent((int) channel.read(), (int) channel.read(), (int) channel.read());
  }

  @Override
  public void print(String conversion, long value) {
    send(Answer.PRINT_NUMBER).write(conversion).write(value);
  }

  @Override
  public void print(String conversion, String text) {
    send(Answer.PRINT_TEXT).write(conversion).write(text);
  }

  @Override
  public void complain(String line) {
    send(Answer.COMPLAIN).write(line);
  }

  @Override
  public long allocate(long bytes) {
    return send(Answer.ALLOCATE).write(bytes).read();
  }

  @Override
  public void free(long address) {
    send(Answer.FREE).write(address);
  }
}
