#include "hip.h"

enum { LAST_COPY_KIND = 4 };

struct memory_object {
  uint64_t address, size;
  const void *owner;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct list looked_up;

void track_symbol(const struct symbol *symbol, const void *owner) {
  LOCKED(&lock);
  FOR_EACH(struct memory_object, object, looked_up)
    if (object->address == symbol->address)
      return;
  struct memory_object *object = mock_zeroed(sizeof *object);
  *object = (struct memory_object){symbol->address, symbol->size, owner};
  mock_list_add(&looked_up, object);
}

void forget_symbols_of(const void *owner) {
  LOCKED(&lock);
  for (size_t i = looked_up.count; i--;) {
    struct memory_object *object = looked_up.items[i];
    if (object->owner == owner) {
      mock_list_remove(&looked_up, object);
      free(object);
    }
  }
}

static bool find_object(const void *pointer, struct memory_object *found) {
  struct allocation allocation;
  if (!mock_find_allocation((uint64_t)pointer, &allocation))
    return false;
  if (allocation.kind == MEMORY_RUNTIME) {
    *found = (struct memory_object){allocation.address, allocation.size, NULL};
    return true;
  }
  LOCKED(&lock);
  FOR_EACH(struct memory_object, object, looked_up)
    if ((uint64_t)pointer - object->address < object->size) {
      *found = *object;
      return true;
    }
  return false;
}

static bool overruns(const void *pointer, size_t size) {
  struct memory_object object;
  return find_object(pointer, &object) && size > object.address + object.size - (uint64_t)pointer;
}

static int submit(void *handle, struct work work) {
  struct stream *stream = mock_stream(handle, current_device());
  return stream ? mock_stream_submit(stream, work) : CONTEXT_IS_DESTROYED;
}

static int copy(void *to, const void *from, size_t size, void *stream) {
  if (size && (!to || !from || overruns(to, size) || overruns(from, size)))
    return INVALID_VALUE;
  return submit(stream, (struct work){.to = (uint64_t)to, .from = (uint64_t)from, .size = size});
}

int copy_now(void *to, const void *from, size_t size) {
  return mock_capture_break_all(PLATFORM_HIP) ? CAPTURE_IMPLICIT : copy(to, from, size, NULL);
}

static int fill(void *to, uint32_t pattern, uint32_t width, size_t count, void *stream) {
  if (overruns(to, count * width))
    return INVALID_VALUE;
  return submit(
      stream,
      (struct work){.to = (uint64_t)to, .size = count * width, .pattern = pattern, .width = width});
}

static int fill_now(void *to, uint32_t pattern, uint32_t width, size_t count) {
  return mock_capture_break_all(PLATFORM_HIP) ? CAPTURE_IMPLICIT
                                              : fill(to, pattern, width, count, NULL);
}

HIP_CALL(hipMalloc, (void **memory, size_t size), (memory, size)) {
  if (mock_capture_break_unless_relaxed(PLATFORM_HIP))
    return CAPTURE_UNSUPPORTED;
  if (!memory)
    return INVALID_VALUE;
  *memory = (void *)mock_allocate(current_device(), MEMORY_RUNTIME, current_device(), size);
  return *memory || !size ? OK : OUT_OF_MEMORY;
}

HIP_CALL(hipFree, (void *memory), (memory)) {
  if (mock_capture_break_unless_relaxed(PLATFORM_HIP))
    return CAPTURE_UNSUPPORTED;
  struct allocation allocation;
  if (!memory || !mock_find_allocation((uint64_t)memory, &allocation))
    return memory ? INVALID_VALUE : OK;
  mock_device_drain(allocation.device);
  return mock_free((uint64_t)memory, MEMORY_RUNTIME) ? OK : INVALID_VALUE;
}

HIP_CALL(hipHostMalloc, (void **memory, size_t size, unsigned flags), (memory, size, flags)) {
  if (mock_capture_break_unless_relaxed(PLATFORM_HIP))
    return CAPTURE_UNSUPPORTED;
  if (!memory)
    return INVALID_VALUE;
  *memory = mock_zeroed(size);
  return OK;
}

HIP_CALL(hipHostFree, (void *memory), (memory)) {
  mock_device_drain(current_device());
  free(memory);
  return OK;
}

HIP_CALL(hipMemGetAddressRange, (void **base, size_t *size, void *pointer), (base, size, pointer)) {
  struct memory_object object;
  if (!mock_backing((uint64_t)pointer, 1))
    return NOT_FOUND;
  // Device memory that is no object, such as a symbol never looked up, belongs to HIP's "arena".
  if (!find_object(pointer, &object))
    object = (struct memory_object){.address = 0x100, .size = SIZE_MAX};
  *base = (void *)object.address;
  *size = object.size;
  return OK;
}

HIP_CALL(hipMemcpy, (void *to, const void *from, size_t size, unsigned kind),
         (to, from, size, kind)) {
  return kind > LAST_COPY_KIND ? HIP_INVALID_MEMCPY_DIRECTION : copy_now(to, from, size);
}

HIP_CALL(hipMemcpyAsync, (void *to, const void *from, size_t size, unsigned kind, void *stream),
         (to, from, size, kind, stream)) {
  return kind > LAST_COPY_KIND ? HIP_INVALID_MEMCPY_DIRECTION : copy(to, from, size, stream);
}

#define COPIES(direction)                                                                          \
  HIP_CALL(hipMemcpy##direction, (void *to, const void *from, size_t size), (to, from, size)) {    \
    return copy_now(to, from, size);                                                               \
  }                                                                                                \
  HIP_CALL(hipMemcpy##direction##Async, (void *to, const void *from, size_t size, void *stream),   \
           (to, from, size, stream)) {                                                             \
    return copy(to, from, size, stream);                                                           \
  }

COPIES(HtoD)
COPIES(DtoH)
COPIES(DtoD)

#define FILLS(name, type, width)                                                                   \
  HIP_CALL(name, (void *to, type value, size_t count), (to, value, count)) {                       \
    return fill_now(to, value, width, count);                                                      \
  }                                                                                                \
  HIP_CALL(name##Async, (void *to, type value, size_t count, void *stream),                        \
           (to, value, count, stream)) {                                                           \
    return fill(to, value, width, count, stream);                                                  \
  }

FILLS(hipMemset, int, 1)
FILLS(hipMemsetD8, uint8_t, 1)
FILLS(hipMemsetD32, int, 4)
