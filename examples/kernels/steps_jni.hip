// A JNI library with its kernel embedded, for HIP or cudart. It knows nothing of a profiler.
#include "steps.hip"

#include <jni.h>

#ifdef __HIP__
#define GPU(name) hip##name
#else
#define GPU(name) cuda##name
#endif

// So that it also builds on a machine with neither SDK.
#if !defined(HIP_VERSION) && !defined(CUDART_VERSION)
extern "C" {
enum { GPU(MemcpyDeviceToHost) = 2 };
int GPU(SetDevice)(int device);
int GPU(GetLastError)();
int GPU(Malloc)(void **address, size_t size);
int GPU(Memcpy)(void *into, const void *from, size_t size, int direction);
int GPU(Free)(void *address);
}
#endif

// Returns the sum of the steps, or the runtime's error, negated.
extern "C" JNIEXPORT int total_steps(int device, unsigned count) {
  constexpr unsigned BLOCK = 64;
  size_t size = count * sizeof(unsigned);
  void *on_device;
  int error;
  if ((error = GPU(SetDevice)(device)) || (error = GPU(Malloc)(&on_device, size)))
    return -error;
  count_steps<<<(count + BLOCK - 1) / BLOCK, BLOCK>>>(static_cast<unsigned *>(on_device), count);

  unsigned *steps = new unsigned[count];
  int total = 0;
  if (!(error = GPU(GetLastError)()) &&
      !(error = GPU(Memcpy)(steps, on_device, size, GPU(MemcpyDeviceToHost)))) {
    for (unsigned i = 0; i < count; i++)
      total += steps[i];
  }
  delete[] steps;
  (void)GPU(Free)(on_device);
  return error ? -error : total;
}

extern "C" JNIEXPORT jint JNICALL Java_dev_offloadprof_examples_routes_JniSteps_totalSteps(
    JNIEnv *, jclass, jint device, jint count) {
  return total_steps(device, count);
}
