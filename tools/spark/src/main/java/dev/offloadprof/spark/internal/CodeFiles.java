package dev.offloadprof.spark.internal;

import dev.offloadprof.format.AtomicFile;
import dev.offloadprof.format.CodeProfile;
import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.format.RawProfile;
import dev.offloadprof.format.RawProfileReader;
import dev.offloadprof.format.RawProfileWriter;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.channels.Channels;
import java.util.List;
import java.util.regex.Pattern;

/** What the driver needs once for each code object, on the wire: the files of a profile of it. */
final class CodeFiles {
  /** The names come over the network, and must not choose the folder. */
  private static final Pattern PLAIN_NAME = Pattern.compile("\\w[\\w-]{0,200}\\.\\w{1,16}");

  private CodeFiles() {}

  static byte[] encode(CodeProfile code) throws IOException {
    return new WireWriter()
        .text(code.name())
        .bytes(bytesOf(channel -> RawProfileWriter.write(code.profile(), channel)))
        .bytes(bytesOf(code.info()::write))
        .bytes(code.codeObject())
        .toCompressedBytes();
  }

  private static byte[] bytesOf(AtomicFile.Body file) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    file.writeTo(Channels.newChannel(bytes));
    return bytes.toByteArray();
  }

  static CodeProfile decode(byte[] bytes) throws IOException {
    WireReader in = WireReader.ofCompressed(bytes);
    String name = plain(in.text());
    List<RawProfile> profiles = RawProfileReader.read(in.bytes());
    if (profiles.size() != 1) {
      throw new IOException(name + " does not hold one profile");
    }
    ProfileInfo info = ProfileInfo.read(in.bytes());
    plain(info.codeObject().orElse(""));
    return new CodeProfile(name, profiles.get(0), info, in.bytes());
  }

  private static String plain(String name) throws IOException {
    if (!PLAIN_NAME.matcher(name).matches()) {
      throw new IOException("'" + name + "' is not a plain file name");
    }
    return name;
  }
}
