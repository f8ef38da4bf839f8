// What a kernel can ask about its launch.
#include "lanes.h"

struct dispatch {
  // As code objects of version 5 and later have them.
  struct {
    uint32_t block_count[3];
    uint16_t group_size[3], remainder[3];
    struct hostcalls *hostcalls_of_version_4; // reserved since
    uint64_t reserved, global_offset[3];
    uint16_t dimensions;
    void *printf_buffer;
    struct hostcalls *hostcalls;
    uint64_t unused[4];
    uint32_t dynamic_shared_bytes;
    char rest[132];
  } implicit_arguments;
  struct {
    uint16_t header, dimensions, workgroup_size[3], reserved;
    uint32_t grid_size[3];
    char rest[40];
  } packet;
};

static struct run *current_run(void) { return mock_lane->wave->run; }

static struct dispatch *current_dispatch(void) {
  struct run *run = current_run();
  if (run->dispatch)
    return run->dispatch;
  struct dispatch *dispatch = run->dispatch = mock_zeroed(sizeof *dispatch);
  const struct geometry *geometry = &run->launch->geometry;
  for (int axis = 0; axis < 3; axis++) {
    uint32_t grid = geometry->grid[axis], block = geometry->block[axis];
    dispatch->implicit_arguments.block_count[axis] = grid;
    dispatch->implicit_arguments.group_size[axis] = block;
    dispatch->packet.workgroup_size[axis] = block;
    dispatch->packet.grid_size[axis] = grid * block;
  }
  dispatch->implicit_arguments.dimensions = dispatch->packet.dimensions = 3;
  dispatch->implicit_arguments.dynamic_shared_bytes = geometry->shared_bytes;
  dispatch->implicit_arguments.hostcalls = mock_hostcalls_create();
  dispatch->implicit_arguments.hostcalls_of_version_4 = dispatch->implicit_arguments.hostcalls;
  return dispatch;
}

void mock_free_dispatch(struct dispatch *dispatch) {
  if (dispatch)
    mock_hostcalls_free(dispatch->implicit_arguments.hostcalls);
  free(dispatch);
}

OPERATION(llvm_amdgcn_implicitarg_ptr) { return (uint64_t)&current_dispatch()->implicit_arguments; }

OPERATION(llvm_amdgcn_dispatch_ptr) { return (uint64_t)&current_dispatch()->packet; }

OPERATION(llvm_amdgcn_wavefrontsize) { return current_run()->wave_size; }

#define AXIS(letter, axis)                                                                         \
  OPERATION(llvm_amdgcn_workitem_id_##letter) { return mock_lane->item[axis]; }                    \
  OPERATION(llvm_amdgcn_workgroup_id_##letter) { return current_run()->workgroup[axis]; }

AXIS(x, 0)
AXIS(y, 1)
AXIS(z, 2)

// Time is the number of steps that the launch has taken, so that each run sees the same.
#define CLOCK(name)                                                                                \
  OPERATION(name) { return ++current_run()->clock; }

CLOCK(llvm_readcyclecounter)
CLOCK(llvm_readsteadycounter)
CLOCK(llvm_amdgcn_s_memtime)
CLOCK(llvm_amdgcn_s_memrealtime)

OPERATION(llvm_amdgcn_s_sendmsg_rtn) {
  enum { GET_REAL_TIME = 131 };
  return x[0] == GET_REAL_TIME ? ++current_run()->clock : mock_refuse(site);
}

// HIP reads the number of the compute unit so. The mock has one.
OPERATION(llvm_amdgcn_s_getreg) { return 0; }

// The device library sleeps while it waits for the host.
OPERATION(llvm_amdgcn_s_sleep) {
  mock_hostcalls_serve(current_dispatch()->implicit_arguments.hostcalls);
  return 0;
}
