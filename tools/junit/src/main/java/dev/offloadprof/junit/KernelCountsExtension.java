package dev.offloadprof.junit;

import dev.offloadprof.OffloadProfiler;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ExtensionContext.Namespace;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolutionException;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Not public, since it is only right together with the lock in {@link ProfileKernels}. */
final class KernelCountsExtension
    implements BeforeAllCallback, BeforeEachCallback, ParameterResolver {
  private static final Namespace NAMESPACE = Namespace.create(KernelCountsExtension.class);

  /** Before the class's own set-up, which may load kernels. */
  @Override
  public void beforeAll(ExtensionContext context) {
    OffloadProfiler.register();
  }

  @Override
  public void beforeEach(ExtensionContext context) {
    KernelCounts counts = new KernelCounts(OffloadProfiler.register());
    context.getStore(NAMESPACE).put(KernelCounts.class, counts);
  }

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return parameter.getParameter().getType() == KernelCounts.class;
  }

  @Override
  public KernelCounts resolveParameter(ParameterContext parameter, ExtensionContext context) {
    KernelCounts counts = context.getStore(NAMESPACE).get(KernelCounts.class, KernelCounts.class);
    if (counts == null) {
      throw new ParameterResolutionException(
          "KernelCounts belongs to one test. Take it in a test, @BeforeEach or @AfterEach method.");
    }
    return counts;
  }
}
