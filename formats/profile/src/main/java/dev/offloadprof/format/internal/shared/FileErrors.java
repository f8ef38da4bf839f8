package dev.offloadprof.format.internal.shared;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;
import java.util.Map;

/** Words for the I/O errors whose message is a bare path. */
public final class FileErrors {
  private static final Map<Class<?>, String> CAUSES =
      Map.of(
          NoSuchFileException.class, "no such file or folder",
          AccessDeniedException.class, "permission denied",
          FileAlreadyExistsException.class, "a file is in the way",
          NotDirectoryException.class, "not a folder",
          DirectoryNotEmptyException.class, "a folder is in the way");

  private FileErrors() {}

  /** The file, where the error knows it, and the cause. */
  public static String describe(IOException error) {
    return error instanceof FileSystemException known && known.getFile() != null
        ? known.getFile() + ": " + cause(error)
        : cause(error);
  }

  /** The cause alone, for a caller that names the file itself. */
  public static String cause(IOException error) {
    if (error instanceof FileSystemException known) {
      String cause = known.getReason() != null ? known.getReason() : CAUSES.get(known.getClass());
      if (cause != null) {
        return cause;
      }
    }
    return error.getMessage() == null ? error.toString() : error.getMessage();
  }
}
