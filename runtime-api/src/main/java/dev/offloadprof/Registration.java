package dev.offloadprof;

import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The application's handle on a module that it registered. */
final class Registration implements ProfiledModule {
  private final AtomicReference<@Nullable Supplier<Optional<String>>> closer;
  private volatile Optional<String> problem;

  /** {@code closer} runs once, and returns its problem. */
  Registration(Optional<String> problem, @Nullable Supplier<Optional<String>> closer) {
    this.problem = problem;
    this.closer = new AtomicReference<>(closer);
  }

  static ProfiledModule refused(String problem) {
    return new Registration(Optional.of(problem), null);
  }

  @Override
  public Optional<String> problem() {
    return problem;
  }

  @Override
  public void close() {
    Supplier<Optional<String>> first = closer.getAndSet(null);
    if (first != null) {
      first.get().ifPresent(failure -> problem = Optional.of(failure));
    }
  }
}
