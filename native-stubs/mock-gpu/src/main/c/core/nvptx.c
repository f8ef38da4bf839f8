// What the host copy of an nvptx kernel asks about its launch.
#include "lanes.h"

#define AXIS(letter, axis)                                                                         \
  OPERATION(llvm_nvvm_read_ptx_sreg_tid_##letter) { return mock_lane->item[axis]; }                \
  OPERATION(llvm_nvvm_read_ptx_sreg_ctaid_##letter) {                                              \
    return mock_lane->wave->run->workgroup[axis];                                                  \
  }                                                                                                \
  OPERATION(llvm_nvvm_read_ptx_sreg_ntid_##letter) {                                               \
    return mock_lane->wave->run->launch->geometry.block[axis];                                     \
  }                                                                                                \
  OPERATION(llvm_nvvm_read_ptx_sreg_nctaid_##letter) {                                             \
    return mock_lane->wave->run->launch->geometry.grid[axis];                                      \
  }

AXIS(x, 0)
AXIS(y, 1)
AXIS(z, 2)
