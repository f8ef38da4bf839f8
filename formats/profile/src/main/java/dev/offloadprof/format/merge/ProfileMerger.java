package dev.offloadprof.format.merge;

import dev.offloadprof.format.ProfileFlags;
import dev.offloadprof.format.ProfileFormatException;
import dev.offloadprof.format.internal.shared.FileErrors;
import java.io.IOException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Sums raw, indexed and text profiles, given as files or folders, on several threads. */
public final class ProfileMerger {
  /** Beyond this, memory bandwidth is the limit. */
  private static final int MAX_THREADS = 8;

  /** A thread's sums and decoded records take at most about this many times its largest file. */
  private static final int HEAP_PER_FILE_BYTE = 12;

  private static final int MAX_BUFFER_BYTES = 64 << 20;

  /** Which unreadable inputs end a merge. The others are left out with a warning. */
  public enum FailureMode {
    WARN,
    ANY,
    ALL
  }

  /** Hears how many files have been read. It is called from any thread, but by one at a time. */
  @FunctionalInterface
  public interface Progress {
    void update(long done, long total);
  }

  private FailureMode failureMode = FailureMode.ANY;
  private SlotFolding slotFolding = SlotFolding.DEFAULT;
  private boolean waveCounts = true;
  private boolean eachFileOnce;
  private int threads;
  private @Nullable Path output;
  private Progress progress = (done, total) -> {};
  private final Consumer<String> warnings;

  /** The warnings come on the calling thread, after the last progress, in a fixed order. */
  public ProfileMerger(Consumer<String> warnings) {
    this.warnings = warnings;
  }

  public ProfileMerger failureMode(FailureMode mode) {
    failureMode = mode;
    return this;
  }

  public ProfileMerger slotFolding(SlotFolding folding) {
    slotFolding = folding;
    return this;
  }

  /** Saves reading {@link WaveCounts#waves} from the side files. */
  public ProfileMerger withoutWaves() {
    waveCounts = false;
    return this;
  }

  /** A file that several inputs lead to counts once. By default it counts for each. */
  public ProfileMerger eachFileOnce() {
    eachFileOnce = true;
    return this;
  }

  /** With 0, the default, as many as the processors and the heap allow. */
  public ProfileMerger threads(int count) {
    threads = count;
    return this;
  }

  /** Where the result will go: a folder's earlier result is not one of its inputs. */
  public ProfileMerger output(Path file) {
    output = file;
    return this;
  }

  public ProfileMerger progress(Progress listener) {
    progress = listener;
    return this;
  }

  /** The sum of the inputs, which must be of one kind. */
  public MergedProfile merge(List<ProfileInput> inputs) throws IOException {
    List<MergedProfile> kinds = mergeByKind(inputs);
    if (kinds.size() > 1) {
      throw new ProfileFormatException(
          "kind mismatch: %s, but %s. Merge each kind on its own."
              .formatted(describeKind(kinds.get(0)), describeKind(kinds.get(1))));
    }
    return kinds.get(0);
  }

  /** One sum for each kind among the inputs, such as IR and front-end; there is at least one. */
  public List<MergedProfile> mergeByKind(List<ProfileInput> inputs) throws IOException {
    return new Run(inputs).merge();
  }

  private static String describeKind(MergedProfile profile) {
    return profile.provenance().files().get(0) + " is " + ProfileFlags.describe(profile.flags());
  }

  private boolean isOutput(Path file) {
    try {
      return output != null && Files.isSameFile(output, file);
    } catch (IOException e) {
      return false;
    }
  }

  /** The same for all the paths and links to a file. */
  private static Object identityOf(Path file) {
    try {
      return Objects.requireNonNullElse(
          Files.readAttributes(file, BasicFileAttributes.class).fileKey(), file);
    } catch (IOException readingItWillSay) {
      return file;
    }
  }

  /** An input file, and what there is to say about it. */
  private static final class Job {
    final ProfileInput input;
    final List<String> warnings = new ArrayList<>(0);
    @Nullable IOException failure;

    Job(ProfileInput input) {
      this.input = input;
    }

    void fail(IOException e) {
      failure =
          e instanceof FileSystemException
              ? e
              : new ProfileFormatException(input.path() + ": " + FileErrors.cause(e), e);
    }
  }

  private final class Run {
    private final List<Job> jobs = new ArrayList<>();
    private final Map<Long, KindSum> sums = new ConcurrentHashMap<>();
    private final AtomicInteger nextJob = new AtomicInteger();
    private volatile boolean stopped;
    private int done;

    Run(List<ProfileInput> inputs) {
      for (ProfileInput input : inputs) {
        if (!Files.isDirectory(input.path())) {
          jobs.add(new Job(input));
          continue;
        }
        try {
          for (Path file :
              ProfileFolders.list(input.path(), ProfileMerger.this::isOutput, warnings)) {
            jobs.add(new Job(new ProfileInput(file, input.weight())));
          }
        } catch (IOException e) {
          jobs.add(new Job(input));
          jobs.get(jobs.size() - 1).fail(e);
        }
      }
      if (eachFileOnce) {
        Set<Object> seen = new HashSet<>();
        jobs.removeIf(job -> !seen.add(identityOf(job.input.path())));
      }
    }

    List<MergedProfile> merge() throws IOException {
      readAll();
      for (Job job : jobs) {
        job.warnings.forEach(warnings);
        if (job.failure != null && failureMode == FailureMode.ANY) {
          throw job.failure;
        } else if (job.failure != null) {
          warnings.accept(FileErrors.describe(job.failure) + " (left out)");
        }
      }
      if (sums.isEmpty() && failureMode == FailureMode.WARN) {
        return List.of(new MergedProfile(0, List.of(), new Symbols(), new Provenance(List.of())));
      } else if (sums.isEmpty()) {
        throw new ProfileFormatException("none of the inputs holds a profile");
      }
      List<KindSum> ordered = new ArrayList<>(new TreeMap<>(sums).values());
      if (ordered.size() > 1) {
        ordered.sort(Comparator.comparingInt(KindSum::firstInput));
      }
      List<MergedProfile> profiles = new ArrayList<>();
      for (KindSum sum : ordered) {
        profiles.add(sum.finish(position -> jobs.get(position).input.path(), warnings));
      }
      return List.copyOf(profiles);
    }

    private void readAll() {
      long largest = 0;
      for (Job job : jobs) {
        largest = Math.max(largest, job.input.path().toFile().length());
      }
      long fitting = Runtime.getRuntime().maxMemory() / (HEAP_PER_FILE_BYTE * largest + 1);
      int processors = Math.min(Runtime.getRuntime().availableProcessors(), MAX_THREADS);
      int count =
          Math.min(
              jobs.size(),
              threads > 0 ? threads : (int) Math.max(1, Math.min(fitting, processors)));
      int bufferSize = (int) Math.min(largest, MAX_BUFFER_BYTES);
      if (count == 1) {
        work(bufferSize);
      } else {
        workInParallel(count, bufferSize);
      }
    }

    private void workInParallel(int count, int bufferSize) {
      ExecutorService pool = Executors.newCachedThreadPool();
      try {
        CompletableFuture<?>[] workers = new CompletableFuture<?>[count];
        for (int i = 0; i < count; i++) {
          workers[i] = CompletableFuture.runAsync(() -> work(bufferSize), pool);
        }
        CompletableFuture.allOf(workers).join();
      } catch (CompletionException e) {
        if (e.getCause() instanceof OutOfMemoryError outOfMemory) {
          throw outOfMemory;
        }
        throw e;
      } finally {
        pool.shutdown();
      }
    }

    private void work(int bufferSize) {
      InputReader reader =
          new InputReader(
              bufferSize,
              slotFolding,
              waveCounts,
              flags -> sums.computeIfAbsent(KindSum.kind(flags), KindSum::new));
      for (int position; !stopped && (position = nextJob.getAndIncrement()) < jobs.size(); ) {
        Job job = jobs.get(position);
        try {
          if (job.failure == null) {
            reader.read(job.input, position, job.warnings::add);
          }
        } catch (IOException e) {
          job.fail(e);
        } catch (InvalidPathException e) {
          job.fail(new IOException("this locale cannot spell its name; set LC_ALL=C.UTF-8", e));
        }
        if (job.failure != null && failureMode == FailureMode.ANY) {
          stopped = true;
        }
        countDone();
      }
      reader.finish();
    }

    private synchronized void countDone() {
      progress.update(++done, jobs.size());
    }
  }
}
