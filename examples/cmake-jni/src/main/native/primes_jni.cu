#include "gpu.h"

#include <jni.h>

// Returns the runtime's error, or 0.
static int on_gpu(int *numbers, int count) {
  size_t size = count * sizeof(int);
  void *on_device;
  if (int error = GPU(Malloc)(&on_device, size))
    return error;
  int error = GPU(Memcpy)(on_device, numbers, size, GPU(MemcpyHostToDevice));
  if (!error) {
    launch_smallest_factors(static_cast<int *>(on_device), count);
    error = GPU(GetLastError)();
  }
  if (!error)
    error = GPU(Memcpy)(numbers, on_device, size, GPU(MemcpyDeviceToHost));
  (void)GPU(Free)(on_device);
  return error;
}

extern "C" JNIEXPORT jint JNICALL Java_example_Primes_factorInPlace(JNIEnv *java, jclass,
                                                                    jintArray array) {
  jint *numbers = java->GetIntArrayElements(array, nullptr);
  if (!numbers)
    return 0; // An OutOfMemoryError is pending.
  int error = on_gpu(numbers, java->GetArrayLength(array));
  java->ReleaseIntArrayElements(array, numbers, 0);
  return error;
}
