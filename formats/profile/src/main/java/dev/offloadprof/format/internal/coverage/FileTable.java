package dev.offloadprof.format.internal.coverage;

import dev.offloadprof.format.internal.MalformedException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;

/** Decodes the source file names of the translation units of one object. */
final class FileTable {
  /** For all the tables of an object, decompressed and with their folders put in front. */
  private static final int MAX_BYTES = 32 << 20;

  /** A name takes many times its length while it is normalized. */
  private static final int MAX_NAME_CHARS = 1 << 16;

  // What each costs beyond its text, so that empty ones have a limit too.
  private static final int TABLE_OVERHEAD = 128;
  private static final int NAME_OVERHEAD = 16;

  private long budget = MAX_BYTES;

  /** The first name is the folder in which the compiler ran; the others are resolved against it. */
  List<String> decode(byte[] table) throws MalformedException {
    Cursor in = new Cursor(table);
    long count = in.unsigned();
    int size = in.atMost(MAX_BYTES, "the size of a table of file names");
    int compressedSize = in.length(1);
    // Nothing holds a table that is not compressed to its stated size.
    spend(TABLE_OVERHEAD + Math.max(size, table.length) + count * NAME_OVERHEAD);
    if (compressedSize > 0) {
      in = new Cursor(inflate(in.bytes(compressedSize), size));
    }
    List<String> names = new ArrayList<>();
    String folder = name(in);
    names.add(folder);
    while (names.size() < count) {
      String name = name(in);
      if (!isAbsolute(name)) {
        spend(folder.length());
        name = normalize(folder.isEmpty() ? name : folder + "/" + name);
      }
      names.add(name);
    }
    return names;
  }

  private static String name(Cursor in) throws MalformedException {
    String name = in.string();
    if (name.length() > MAX_NAME_CHARS) {
      throw new MalformedException(
          "a file name is beyond the limit of " + MAX_NAME_CHARS + " characters");
    }
    return name;
  }

  private void spend(long bytes) throws MalformedException {
    budget -= bytes;
    if (budget < 0) {
      throw new MalformedException(
          "its file names are beyond the limit of " + MAX_BYTES + " bytes");
    }
  }

  private static boolean isAbsolute(String name) {
    return name.startsWith("/") || name.startsWith(":\\", 1) || name.startsWith(":/", 1);
  }

  /** Works on the text alone: the path is the build machine's, and may not be valid here. */
  private static String normalize(String path) {
    boolean rooted = path.startsWith("/");
    Deque<String> parts = new ArrayDeque<>();
    for (String part : path.split("/", -1)) {
      if (!part.equals("..")) {
        if (!part.isEmpty() && !part.equals(".")) {
          parts.addLast(part);
        }
      } else if (!parts.isEmpty() && !parts.getLast().equals("..")) {
        parts.removeLast();
      } else if (!rooted) {
        parts.addLast(part);
      }
    }
    return (rooted ? "/" : "").concat(String.join("/", parts));
  }

  private static byte[] inflate(byte[] compressed, int size) throws MalformedException {
    Inflater inflater = new Inflater();
    try {
      inflater.setInput(compressed);
      byte[] result = new byte[size];
      if (inflater.inflate(result) != size) {
        throw new MalformedException("its file names are shorter than their header says");
      }
      return result;
    } catch (DataFormatException e) {
      throw new MalformedException("its file names do not decompress: " + e.getMessage());
    } finally {
      inflater.end();
    }
  }
}
