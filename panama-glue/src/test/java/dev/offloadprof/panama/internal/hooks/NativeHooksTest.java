package dev.offloadprof.panama.internal.hooks;

import static org.assertj.core.api.Assertions.assertThat;

import dev.offloadprof.internal.gpu.GpuException;
import dev.offloadprof.internal.gpu.LoadHooks;
import dev.offloadprof.nativelib.NativeLibrary;
import dev.offloadprof.testing.Command;
import dev.offloadprof.testing.Toolchain;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.SymbolLookup;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The library can be loaded only once, so each test starts a JVM. */
class NativeHooksTest {
  @TempDir Path folder;
  private Path unpackUnder;

  @BeforeEach
  void makeFolder() throws IOException {
    unpackUnder = Files.createDirectory(folder.resolve("unpack"));
  }

  @Test
  void aLaterLibraryFindsTheEntryPointsWithoutLinkingUsAndNothingIsLeftBehind() {
    Path library = shadowLibrary();

    assertThat(run(Loads.class, "hooks", library)).isEqualTo("Shadows[library=" + library + "]\n");
    assertThat(unpackUnder).isEmptyDirectory();
  }

  @Test
  void bindsToTheCopyThatAnEarlierLibraryLinked() throws IOException {
    Path library = shadowLibrary(NativeLibrary.copyTo(folder), "-Wl,-rpath," + folder);
    Files.delete(unpackUnder);

    assertThat(run(Loads.class, library, "hooks")).isEqualTo("Shadows[library=" + library + "]\n");
  }

  @Test
  void refusesACopyOfAnotherVersion() throws IOException {
    Path source =
        Files.writeString(
            folder.resolve("old.c"), "unsigned offloadprof_interface_version() { return 0; }");
    Path old = compile(source, "-Wl,-soname," + NativeLibrary.NAME);

    assertThat(java(Loads.class, old, "hooks").run().err())
        .contains("GpuException", "of interface version 0", "Replace that file");
  }

  @Test
  void namesAFolderThatItCannotUnpackInto() throws IOException {
    Files.delete(unpackUnder);

    assertThat(java(Loads.class).run().err()).contains(unpackUnder + " is not a writable folder");
  }

  @Test
  void theExitEventComesAfterTheApplicationsShutdownHooks() {
    assertThat(run(Exits.class)).isEqualTo("application's hook\nExit[]\n");
  }

  private Path shadowLibrary(Object... flags) {
    return compile(Toolchain.inProject("native-stubs/hooks/src/test/c/libraries/shadows.c"), flags);
  }

  private Path compile(Path source, Object... flags) {
    Path library = folder.resolve("libtest.so");
    Command.of(Toolchain.clang23(), "-shared", "-fPIC", "-fuse-ld=lld", source, "-o", library)
        .with(flags)
        .succeed();
    return library;
  }

  private String run(Class<?> program, Object... arguments) {
    return java(program, arguments).succeed().out();
  }

  private Command java(Class<?> program, Object... arguments) {
    return Command.of(Toolchain.java(), "--enable-native-access=ALL-UNNAMED")
        .with("-Dunpack=" + unpackUnder, "-cp", System.getProperty("java.class.path"))
        .with(program.getName())
        .with(arguments);
  }

  private static LoadHooks.Session loadHooks() throws GpuException {
    return new NativeLoadHooks()
        .start(Optional.of(Path.of(System.getProperty("unpack"))), Duration.ofMinutes(1));
  }

  /** Loads the hooks and libraries in the order given, then prints the first event. */
  static final class Loads {
    public static void main(String[] steps) throws GpuException {
      for (String step : steps) {
        if (step.equals("hooks")) {
          loadHooks();
        } else {
          SymbolLookup _ = SymbolLookup.libraryLookup(Path.of(step), Arena.global());
        }
      }
      loadHooks().nextEvent().ifPresent(System.out::println);
    }
  }

  static final class Exits {
    public static void main(String[] arguments) throws GpuException {
      LoadHooks.Session hooks = loadHooks();
      Thread.ofPlatform()
          .daemon()
          .start(
              () -> {
                hooks.awaitEvent();
                hooks.nextEvent().ifPresent(System.out::println);
                hooks.stop();
              });
      Runtime.getRuntime().addShutdownHook(new Thread(hooks::requestExitEvent));
      Runtime.getRuntime().addShutdownHook(new Thread(Exits::slowHook));
    }

    private static void slowHook() {
      LockSupport.parkNanos(Duration.ofMillis(200).toNanos());
      System.out.println("application's hook");
    }
  }
}
