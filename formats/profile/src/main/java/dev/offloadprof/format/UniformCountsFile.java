package dev.offloadprof.format;

import dev.offloadprof.format.internal.Input;
import dev.offloadprof.format.internal.MalformedException;
import dev.offloadprof.format.internal.Output;
import java.io.IOException;
import java.nio.channels.WritableByteChannel;
import java.nio.file.Path;

/**
 * The {@code .unifcnts} side file: uniform counters, parallel to those of a raw profile before v11.
 */
public final class UniformCountsFile {
  private static final long MAGIC = 0x55434E5450524F46L;
  private static final long VERSION = 1;

  private UniformCountsFile() {}

  /** The profile's path, with {@code .unifcnts} in place of its extension. */
  public static Path pathFor(Path profile) {
    String name = String.valueOf(profile.getFileName());
    int dot = name.lastIndexOf('.');
    return profile.resolveSibling((dot > 0 ? name.substring(0, dot) : name) + ".unifcnts");
  }

  public static long[] read(Path file) throws IOException {
    try {
      Input in = new Input(Input.load(file));
      if (in.u64("the header") != MAGIC) {
        throw new MalformedException("not a file of uniform counters");
      }
      long version = in.u64("the header");
      if (version != VERSION) {
        throw new MalformedException("version " + version + " is not supported, only 1");
      }
      long count = in.u64("the header");
      if (in.u64("the header") != count * Long.BYTES) {
        throw new MalformedException("damaged: its count and its size disagree");
      }
      return in.longs(count, "the uniform counters");
    } catch (MalformedException e) {
      throw ProfileFormatException.of(e).in(file);
    }
  }

  public static void write(long[] uniform, WritableByteChannel channel) throws IOException {
    Output out = new Output(channel);
    out.longs(new long[] {MAGIC, VERSION, uniform.length, (long) uniform.length * Long.BYTES});
    out.longs(uniform);
    out.flush();
  }
}
