package dev.offloadprof.format.internal.shared;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.DirectoryNotEmptyException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.NotDirectoryException;

/** Words for the I/O errors whose message is a bare path. */
public final class FileErrors {
  private FileErrors() {}

  /** The file, where the error knows it, and the cause. */
  public static String describe(IOException error) {
    return error instanceof FileSystemException known && known.getFile() != null
        ? known.getFile() + ": " + cause(error)
        : cause(error);
  }

  /** The cause alone, for a caller that names the file itself. */
  public static String cause(IOException error) {
    return switch (error) {
      case FileSystemException e when e.getReason() != null -> e.getReason();
      case NoSuchFileException _ -> "no such file or folder";
      case AccessDeniedException _ -> "permission denied";
      case FileAlreadyExistsException _ -> "a file is in the way";
      case NotDirectoryException _ -> "not a folder";
      case DirectoryNotEmptyException _ -> "a folder is in the way";
      default -> error.getMessage() == null ? error.toString() : error.getMessage();
    };
  }
}
