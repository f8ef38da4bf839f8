package dev.offloadprof.format.internal.shared;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.format.AtomicFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileTreeTest {
  @Test
  void aFolderCanBeListedWhileProfilesAreReplacedInIt(@TempDir Path folder) throws Exception {
    Path profile = Files.createFile(folder.resolve("app.profraw"));
    FutureTask<Void> dumps =
        new FutureTask<>(
            () -> {
              for (int dump = 0; dump < 300; dump++) {
                AtomicFile.write(profile, out -> {});
              }
              return null;
            });
    new Thread(dumps).start();

    do {
      FileTree.filesIn(folder);
    } while (!dumps.isDone());

    dumps.get();
    assertThat(FileTree.filesIn(folder)).containsExactly(profile);
  }
}
