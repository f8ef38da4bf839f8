#include "cuda.h"

// An allocation, or one variable of a module.
static bool find_object(uint64_t address, uint64_t *base, uint64_t *size) {
  struct allocation allocation;
  if (!mock_find_allocation(address, &allocation))
    return false;
  if (allocation.kind == MEMORY_CODE)
    return find_variable_at(allocation.owner, address, base, size);
  *base = allocation.address;
  *size = allocation.size;
  return true;
}

static bool fits_one_object(uint64_t address, size_t length) {
  uint64_t base, size;
  address = mock_device_address(address);
  return !length || (find_object(address, &base, &size) && length <= base + size - address);
}

CUDA_CALL(CONTEXT, cuMemAlloc_v2, (uint64_t *address, size_t size), (address, size)) {
  struct context *context = current_context();
  if (mock_capture_break_unless_relaxed(PLATFORM_CUDA))
    return CAPTURE_UNSUPPORTED;
  if (!address || !size)
    return INVALID_VALUE;
  if (context->device->fault)
    return context->device->fault;
  *address = mock_allocate(context->device, MEMORY_RUNTIME, context, size);
  return *address ? OK : OUT_OF_MEMORY;
}

// Host and kernels share such memory, at the address where its bytes are kept.
static int allocate_for_both(void **pointer, size_t size) {
  uint64_t address;
  int error = pointer ? cuMemAlloc_v2_body(&address, size) : INVALID_VALUE;
  return error ?: ANSWER(pointer, mock_backing(address, size));
}

CUDA_CALL(CONTEXT, cuMemAllocManaged, (void **pointer, size_t size, unsigned flags),
          (pointer, size, flags)) {
  return allocate_for_both(pointer, size);
}

CUDA_CALL(CONTEXT, cuMemHostAlloc, (void **pointer, size_t size, unsigned flags),
          (pointer, size, flags)) {
  return allocate_for_both(pointer, size);
}

CUDA_CALL(CONTEXT, cuMemAllocHost_v2, (void **pointer, size_t size), (pointer, size)) {
  return allocate_for_both(pointer, size);
}

CUDA_CALL(CONTEXT, cuMemHostGetDevicePointer_v2, (uint64_t *on_device, uint64_t on_host),
          (on_device, on_host)) {
  return fits_one_object(on_host, 1) ? ANSWER(on_device, on_host) : INVALID_VALUE;
}

CUDA_CALL(CONTEXT, cuMemFree_v2, (uint64_t address), (address)) {
  address = mock_device_address(address);
  if (mock_capture_break_unless_relaxed(PLATFORM_CUDA))
    return CAPTURE_UNSUPPORTED;
  struct allocation allocation;
  if (!address || !mock_find_allocation(address, &allocation))
    return address ? INVALID_VALUE : OK;
  int fault = mock_device_drain(allocation.device);
  return fault ? fault : mock_free(address, MEMORY_RUNTIME) ? OK : INVALID_VALUE;
}

CUDA_CALL(CONTEXT, cuMemFreeHost, (uint64_t address), (address)) {
  return cuMemFree_v2_body(address);
}

CUDA_CALL(CONTEXT, cuMemGetAddressRange_v2, (uint64_t *base, size_t *size, uint64_t address),
          (base, size, address)) {
  uint64_t found_base, found_size;
  if (!find_object(address, &found_base, &found_size))
    return NOT_FOUND;
  if (base)
    *base = found_base;
  if (size)
    *size = found_size;
  return OK;
}

enum side { HOST, DEVICE };

static bool is_valid(enum side side, uint64_t address, size_t size) {
  return side == DEVICE ? fits_one_object(address, size) : address || !size;
}

#define COPIES(direction, from_side, to_side)                                                      \
  static int copy_##direction(uint64_t to, uint64_t from, size_t size, void *stream) {             \
    return is_valid(to_side, to, size) && is_valid(from_side, from, size)                          \
               ? submit(stream, (struct work){.to = to, .from = from, .size = size})               \
               : INVALID_VALUE;                                                                    \
  }                                                                                                \
  CUDA_CALL(CONTEXT, cuMemcpy##direction##_v2, (uint64_t to, uint64_t from, size_t size),          \
            (to, from, size)) {                                                                    \
    return copy_##direction(to, from, size, NULL);                                                 \
  }                                                                                                \
  CUDA_CALL(CONTEXT, cuMemcpy##direction##Async_v2,                                                \
            (uint64_t to, uint64_t from, size_t size, void *stream), (to, from, size, stream)) {   \
    return copy_##direction(to, from, size, stream);                                               \
  }

COPIES(HtoD, HOST, DEVICE)
COPIES(DtoH, DEVICE, HOST)
COPIES(DtoD, DEVICE, DEVICE)

static int fill(uint64_t to, uint32_t pattern, uint32_t width, size_t count, void *stream) {
  struct work work = {.to = to, .size = count * width, .pattern = pattern, .width = width};
  return fits_one_object(to, work.size) ? submit(stream, work) : INVALID_VALUE;
}

#define FILLS(name, type)                                                                          \
  CUDA_CALL(CONTEXT, name##_v2, (uint64_t to, type value, size_t count), (to, value, count)) {     \
    return fill(to, value, sizeof value, count, NULL);                                             \
  }                                                                                                \
  CUDA_CALL(CONTEXT, name##Async, (uint64_t to, type value, size_t count, void *stream),           \
            (to, value, count, stream)) {                                                          \
    return fill(to, value, sizeof value, count, stream);                                           \
  }

FILLS(cuMemsetD8, uint8_t)
FILLS(cuMemsetD32, uint32_t)
