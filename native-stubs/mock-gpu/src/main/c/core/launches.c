// Prepares a launch: finds the kernel, and copies the arguments.
#include "core.h"

enum { MAX_BLOCK_LANES = 1024, MAX_SHARED_BYTES = 227 << 10, ARGUMENT_ALIGNMENT = 16 };

static size_t round_up(size_t size, size_t unit) { return (size + unit - 1) / unit * unit; }

static struct launch *assemble(const struct launch *head, void *const *arguments) {
  const struct kernel *kernel = head->kernel;
  size_t values =
      round_up(sizeof *head + kernel->parameter_count * sizeof(void *), ARGUMENT_ALIGNMENT);
  size_t size = values;
  for (size_t i = 0; i < kernel->parameter_count; i++)
    size += round_up(kernel->parameters[i].size, ARGUMENT_ALIGNMENT);
  struct launch *launch = mock_zeroed(size);
  *launch = *head;
  for (size_t i = 0; i < kernel->parameter_count; i++) {
    launch->arguments[i] =
        memcpy((char *)launch + values, arguments[i], kernel->parameters[i].size);
    values += round_up(kernel->parameters[i].size, ARGUMENT_ALIGNMENT);
  }
  return launch;
}

static bool is_valid(struct geometry geometry) {
  uint64_t lanes = 1;
  for (int axis = 0; axis < 3; axis++) {
    if (!geometry.grid[axis] || geometry.block[axis] > MAX_BLOCK_LANES)
      return false;
    lanes *= geometry.block[axis];
  }
  return lanes && lanes <= MAX_BLOCK_LANES && geometry.shared_bytes <= MAX_SHARED_BYTES;
}

int mock_launch_create(const struct symbol *symbol, struct geometry geometry, void **arguments,
                       void **extra, struct launch **launch) {
  if (!is_valid(geometry) || (arguments && extra))
    return INVALID_VALUE;
  const struct kernel *kernel = symbol->ptx_kernel ?: mock_host_kernel(symbol);
  if (!kernel)
    return NOT_SUPPORTED;
  void *in_buffer[kernel->parameter_count + 1];
  if (extra) {
    enum { BUFFER_POINTER = 1, BUFFER_SIZE = 2 };
    if (extra[0] != (void *)BUFFER_POINTER || extra[2] != (void *)BUFFER_SIZE)
      return INVALID_VALUE;
    size_t offset = 0;
    for (size_t i = 0; i < kernel->parameter_count; i++) {
      offset = round_up(offset, kernel->parameters[i].alignment);
      in_buffer[i] = (char *)extra[1] + offset;
      offset += kernel->parameters[i].size;
    }
    arguments = in_buffer;
  }
  if (!arguments && kernel->parameter_count)
    return INVALID_VALUE;
  *launch = assemble(&(struct launch){symbol->program, kernel, geometry}, arguments);
  return OK;
}

struct launch *mock_launch_clone(const struct launch *launch) {
  return assemble(launch, launch->arguments);
}

int mock_launch_run(const struct launch *launch) {
  return launch->kernel->run ? mock_run_host_copy(launch) : mock_run_ptx(launch);
}
