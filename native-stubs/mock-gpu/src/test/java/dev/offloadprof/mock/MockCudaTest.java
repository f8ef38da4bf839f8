package dev.offloadprof.mock;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static jcuda.driver.JCudaDriver.cuCtxCreate;
import static jcuda.driver.JCudaDriver.cuCtxDestroy;
import static jcuda.driver.JCudaDriver.cuCtxSynchronize;
import static jcuda.driver.JCudaDriver.cuDeviceGet;
import static jcuda.driver.JCudaDriver.cuInit;
import static jcuda.driver.JCudaDriver.cuLaunchKernel;
import static jcuda.driver.JCudaDriver.cuMemAlloc;
import static jcuda.driver.JCudaDriver.cuMemcpyDtoH;
import static jcuda.driver.JCudaDriver.cuModuleGetFunction;
import static jcuda.driver.JCudaDriver.cuModuleLoad;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.offloadprof.testing.Command;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import jcuda.Pointer;
import jcuda.driver.CUcontext;
import jcuda.driver.CUdevice;
import jcuda.driver.CUdeviceptr;
import jcuda.driver.CUfunction;
import jcuda.driver.CUmodule;
import jcuda.driver.JCudaDriver;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class MockCudaTest {
  private static final Path CHECKS = Fixtures.sanitizedProgram("cuda_behaviour");
  private static final Path CONFORMANCE = Fixtures.sanitizedProgram("cuda_conformance");

  @ParameterizedTest
  @ValueSource(
      strings = {
        "needs_a_start_and_a_context",
        "lays_out_globals",
        "freeing_waits_for_every_stream",
        "ends_the_primary_context",
        "ends_created_contexts",
        "keeps_a_destroyed_handle_that_is_on_a_stack",
        "ends_a_context_at_its_last_detach",
        "never_ends_the_primary_context_by_a_detach",
        "loads_libraries_per_context",
        "unloads_from_any_context",
        "guards_capture"
      })
  void behavesLikeTheRealDriver(String check) {
    Command.of(CONFORMANCE, check, Fixtures.PTX).env("MOCK_GPU_ASYNC", 1).succeed();
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "loads_fat_binaries",
        "refuses_stale_modules",
        "frees_what_a_context_holds",
        "loads_libraries_at_their_first_use",
        "hands_out_internal_addresses"
      })
  void passesWithSanitizers(String check) {
    Command.of(CHECKS, check, Fixtures.PTX).env("MOCK_GPU_CUDA_DEVICES", "sm_90,sm_90").succeed();
  }

  @Test
  void abortsOnAFreedContext() {
    Command.Result result = Command.of(CHECKS, "aborts_on_a_freed_context").run();
    assertThat(result.exitCode()).isNotZero();
    assertThat(result.err()).contains("used after its destruction");
  }

  @Test
  void servesJcudaUnderControlFromJava() {
    System.load(Fixtures.MOCK.cuda().toString());
    JCudaDriver.setExceptionsEnabled(true);
    CUdevice device = new CUdevice();
    CUcontext context = new CUcontext();
    CUmodule module = new CUmodule();
    CUfunction collatz = new CUfunction();
    CUdeviceptr out = new CUdeviceptr();
    int[] steps = new int[50];
    cuInit(0);
    cuDeviceGet(device, 0);
    cuCtxCreate(context, 0, device);
    cuModuleLoad(module, Fixtures.PTX.toString());
    cuModuleGetFunction(collatz, module, "collatz");
    cuMemAlloc(out, 4L * steps.length);
    Pointer arguments = Pointer.to(Pointer.to(out), Pointer.to(new int[] {steps.length}));
    cuLaunchKernel(collatz, 2, 1, 1, 32, 1, 1, 0, null, arguments, null);
    cuMemcpyDtoH(Pointer.to(steps), out, 4L * steps.length);
    assertThat(Arrays.stream(steps).sum()).isEqualTo(Fixtures.collatzSteps(1, steps.length));

    MockControl control = MockControl.find();
    long address = Long.decode(out.toString().replaceAll(".*nativePointer=(\\w+).*", "$1"));
    assertThat(ByteBuffer.wrap(control.read(address + 8, 4)).order(LITTLE_ENDIAN).getInt())
        .isEqualTo(Fixtures.collatzSteps(3, 3));
    control.write(address, new byte[] {99, 0, 0, 0});
    cuMemcpyDtoH(Pointer.to(steps), out, 4);
    assertThat(steps[0]).isEqualTo(99);
    assertThat(control.calls("cuLaunchKernel", 0)).isOne();
    assertThat(control.liveAllocations()).isOne();
    control.inject("cuCtxSynchronize@1=2");
    assertThatThrownBy(() -> cuCtxSynchronize()).hasMessage("CUDA_ERROR_OUT_OF_MEMORY");
    control.faultDevice(0);
    assertThatThrownBy(() -> cuCtxSynchronize()).hasMessage("CUDA_ERROR_ILLEGAL_ADDRESS");
    cuCtxDestroy(context);
    assertThat(control.loadedCodeObjects()).isZero();
  }
}
