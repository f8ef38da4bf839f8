#include "policy.h"

#include "linker.h"

#include <stdatomic.h>
#include <string.h>

// Not libcudart, which loads the application's own kernels.
static const char *const VENDORS_LIBRARIES[] = {
    "libcuda.so", "libcublas",   "libcudnn",      "libcudss",    "libcufft",   "libcufile",
    "libcurand",  "libcusolver", "libcusparse",   "libcutensor", "libnccl",    "libnpp",
    "libnvblas",  "libnvcomp",   "libnvcuvid",    "libnvidia-",  "libnvinfer", "libnvjpeg",
    "libnvoptix", "libnvshmem",  "libcustatevec", "libcupti",
    // Those of AMD's that use hiprtc.
    "libMIOpen", "librocfft", "libmigraphx", "libhipblaslt", "librocblas"};

static _Atomic enum offloadprof_mode mode;
static atomic_bool includes_nvidias;

void offloadprof_instrument(enum offloadprof_mode wanted, int also_nvidias) {
  includes_nvidias = also_nvidias;
  mode = wanted;
}

enum offloadprof_mode policy_mode(void) { return mode; }

bool policy_rewrites(void) { return mode >= OFFLOADPROF_PROFILE; }

bool policy_leaves_alone(const void *address) {
  const char *path = includes_nvidias || !address ? NULL : linker_path_of(address);
  for (size_t i = 0; path && i < sizeof VENDORS_LIBRARIES / sizeof *VENDORS_LIBRARIES; i++) {
    if (strncmp(basename(path), VENDORS_LIBRARIES[i], strlen(VENDORS_LIBRARIES[i])) == 0)
      return true;
  }
  return false;
}
