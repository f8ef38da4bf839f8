#include "offloadprof.h"

OFFLOADPROF_EXPORT void __llvm_profile_offload_register_shadow_variable(void *shadow) {
  (void)shadow;
}
