package dev.offloadprof.spark.internal;

import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.format.RawProfile;
import dev.offloadprof.format.RawProfileReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/**
 * What the driver needs once for each code object: the object itself, and a profile and side file
 * of it, whose counts mean nothing.
 *
 * @param name the profile's file name
 */
@SuppressWarnings("ArrayRecordComponent")
record CodeFiles(
    String name, RawProfile shape, ProfileInfo info, String objectName, byte[] object) {
  /** The names come over the network, and must not choose the folder. */
  private static final Pattern PLAIN_NAME = Pattern.compile("\\w[\\w-]{0,200}\\.\\w{1,16}");

  /** Packs a profile that a snapshot wrote, with the files beside it. */
  static byte[] encode(Path profile) throws IOException {
    Path info = ProfileInfo.pathFor(profile);
    return new WireWriter()
        .text(String.valueOf(profile.getFileName()))
        .bytes(Files.readAllBytes(profile))
        .bytes(Files.readAllBytes(info))
        .bytes(Files.readAllBytes(profile.resolveSibling(objectName(ProfileInfo.read(info)))))
        .toCompressedBytes();
  }

  static CodeFiles decode(byte[] bytes) throws IOException {
    WireReader in = WireReader.ofCompressed(bytes);
    String name = plain(in.text());
    // The readers take files.
    Path scratch = Files.createTempFile("offloadprof", ".tmp");
    try {
      List<RawProfile> profiles = RawProfileReader.read(Files.write(scratch, in.bytes()));
      if (profiles.size() != 1) {
        throw new IOException(name + " does not hold one profile");
      }
      ProfileInfo info = ProfileInfo.read(Files.write(scratch, in.bytes()));
      return new CodeFiles(name, profiles.getFirst(), info, objectName(info), in.bytes());
    } finally {
      Files.delete(scratch);
    }
  }

  private static String objectName(ProfileInfo info) throws IOException {
    return plain(info.codeObject().orElse(""));
  }

  private static String plain(String name) throws IOException {
    if (!PLAIN_NAME.matcher(name).matches()) {
      throw new IOException("'" + name + "' is not a plain file name");
    }
    return name;
  }
}
