package dev.offloadprof.spark.internal;

import dev.offloadprof.format.AtomicFile;
import dev.offloadprof.format.CodeProfile;
import dev.offloadprof.format.ProfileInfo;
import dev.offloadprof.format.RawProfileWriter;
import dev.offloadprof.format.UniformCountsFile;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileAlreadyExistsException;
import org.apache.hadoop.fs.FileContext;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalFileSystem;
import org.apache.hadoop.fs.Options;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.UnsupportedFileSystemException;

/** Writes totals to any of Hadoop's file systems, each file whole or not at all. */
final class HadoopOutput {
  private final FileSystem files;
  private final Path root;
  private final Map<Path, Long> writtenRevisions = new HashMap<>();

  /** Tries the folder now, long before there are counts to lose. */
  HadoopOutput(Path root, Configuration configuration) throws IOException {
    FileSystem found = root.getFileSystem(configuration);
    // Checksum files would be renamed in a second step.
    this.files = found instanceof LocalFileSystem local ? local.getRawFileSystem() : found;
    this.root = files.makeQualified(root);
    Path probe = temporaryIn(this.root);
    files.create(probe).close();
    files.delete(probe, false);
  }

  Path folder(String application) {
    return new Path(root, application);
  }

  /** Writes the totals that have changed. One that fails stops no other, and is still due. */
  synchronized void write(Path folder, List<Total> totals) throws IOException {
    IOException failure = null;
    for (Total total : totals) {
      try {
        write(folder, total);
      } catch (IOException e) {
        failure = e;
      }
    }
    if (failure != null) {
      throw failure;
    }
  }

  private void write(Path folder, Total total) throws IOException {
    Path profile = new Path(folder, total.name());
    // Read first: what is added during the write then makes it due again.
    Long revision = total.revision();
    Long written = writtenRevisions.get(profile);
    if (revision.equals(written)) {
      return;
    }
    CodeProfile contents = total.contents();
    if (written == null) {
      replace(
          new Path(folder, contents.info().codeObject().orElseThrow()),
          channel -> Channels.newOutputStream(channel).write(contents.codeObject()));
    }
    replace(profile, channel -> RawProfileWriter.write(contents.profile(), channel));
    java.nio.file.Path name = java.nio.file.Path.of(contents.name());
    Path uniformFile = new Path(folder, UniformCountsFile.pathFor(name).toString());
    Optional<long[]> uniform = contents.uniformForSideFile();
    if (uniform.isPresent()) {
      replace(uniformFile, channel -> UniformCountsFile.write(uniform.get(), channel));
    } else {
      files.delete(uniformFile, false);
    }
    replace(new Path(folder, ProfileInfo.pathFor(name).toString()), contents.info()::write);
    writtenRevisions.put(profile, revision);
  }

  private void replace(Path target, AtomicFile.Body body) throws IOException {
    Path temporary = temporaryIn(target.getParent());
    try {
      try (OutputStream out = files.create(temporary)) {
        body.writeTo(Channels.newChannel(out));
      }
      if (!tryRename(temporary, target)) {
        renameOver(temporary, target);
      }
    } catch (IOException | RuntimeException e) {
      try {
        files.delete(temporary, false);
      } catch (IOException also) {
        e.addSuppressed(also);
      }
      throw e;
    }
  }

  /** Only a local file system replaces a file this way. */
  private boolean tryRename(Path from, Path to) throws IOException {
    try {
      return files.rename(from, to);
    } catch (FileAlreadyExistsException e) {
      return false;
    }
  }

  /** One step on HDFS. Elsewhere the file is absent for a moment. */
  private void renameOver(Path from, Path to) throws IOException {
    try {
      FileContext.getFileContext(to.toUri(), files.getConf())
          .rename(from, to, Options.Rename.OVERWRITE);
    } catch (UnsupportedFileSystemException e) {
      if (!files.delete(to, false) || !files.rename(from, to)) {
        throw new IOException("cannot rename " + from + " to " + to, e);
      }
    }
  }

  private static Path temporaryIn(Path folder) {
    return new Path(folder, ".offloadprof-" + UUID.randomUUID() + ".tmp");
  }
}
