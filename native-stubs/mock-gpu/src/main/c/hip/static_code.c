// Code that clang's host code registers. It is loaded on a device at its first use there.
#include "hip.h"

struct dim3 {
  uint32_t x, y, z;
};

struct fat_binary {
  const void *image;
  struct executable *executables[MAX_DEVICES];
};

// A kernel's stub or a variable's shadow.
struct entry {
  const void *host_address;
  struct fat_binary *binary;
  char *name;
  bool is_kernel;
};

static pthread_mutex_t lock = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static struct list binaries, entries;
static _Thread_local struct call_configuration {
  struct dim3 grid, block;
  size_t shared_bytes;
  void *stream;
} configuration;

// Registering does not start the runtime.
EXPORT struct fat_binary *__hipRegisterFatBinary(const void *data) {
  enum { WRAPPER_MAGIC = 0x48495046 };
  const struct {
    uint32_t magic, version;
    const void *image;
  } *wrapper = data;
  mock_enter("__hipRegisterFatBinary", -1, 0);
  if (wrapper->magic != WRAPPER_MAGIC || wrapper->version != 1)
    return NULL;
  LOCKED(&lock);
  FOR_EACH(struct fat_binary, binary, binaries)
    if (binary->image == wrapper->image)
      return binary;
  struct fat_binary *binary = mock_zeroed(sizeof *binary);
  binary->image = wrapper->image;
  mock_list_add(&binaries, binary);
  return binary;
}

static void add_entry(struct fat_binary *binary, const void *host_address, const char *name,
                      bool is_kernel) {
  struct entry *entry = mock_zeroed(sizeof *entry);
  *entry = (struct entry){host_address, binary, strdup(name), is_kernel};
  LOCKED(&lock);
  mock_list_add(&entries, entry);
}

// These two ignore their further arguments.
EXPORT void __hipRegisterFunction(struct fat_binary *binary, const void *stub, const char *,
                                  const char *name) {
  add_entry(binary, stub, name, true);
}

EXPORT void __hipRegisterVar(struct fat_binary *binary, const void *shadow, const char *,
                             const char *name) {
  add_entry(binary, shadow, name, false);
}

EXPORT void __hipUnregisterFatBinary(struct fat_binary *binary) {
  mock_enter("__hipUnregisterFatBinary", -1, 0);
  LOCKED(&lock);
  if (!mock_list_remove(&binaries, binary))
    return;
  for (size_t i = entries.count; i--;) {
    struct entry *entry = entries.items[i];
    if (entry->binary == binary) {
      mock_list_remove(&entries, entry);
      free(entry->name);
      free(entry);
    }
  }
  for (int i = 0; i < MAX_DEVICES; i++)
    if (binary->executables[i]) {
      mock_device_drain(binary->executables[i]->device);
      release_executable(binary->executables[i]);
    }
  free(binary);
}

static int resolve(const void *host_address, bool is_kernel, struct device *device,
                   struct executable **executable, struct symbol **symbol) {
  LOCKED(&lock);
  FOR_EACH(struct entry, entry, entries) {
    if (entry->host_address != host_address || entry->is_kernel != is_kernel || !entry->binary)
      continue;
    struct executable **loaded = &entry->binary->executables[device->ordinal];
    int error = *loaded ? OK : load_executable(entry->binary->image, device, loaded);
    if (error)
      return error;
    *executable = *loaded;
    *symbol = is_kernel ? find_kernel(*loaded, entry->name) : find_variable(*loaded, entry->name);
    if (!*symbol)
      mock_abort("Cannot find Symbol with name: %s. It is registered, but its code object lacks "
                 "it; HIP aborts here",
                 entry->name);
    return OK;
  }
  return is_kernel ? HIP_INVALID_DEVICE_FUNCTION : HIP_INVALID_SYMBOL;
}

// Declares `symbol`, or fails the call.
#define VARIABLE(shadow)                                                                           \
  struct executable *executable;                                                                   \
  struct symbol *symbol;                                                                           \
  int error = resolve(shadow, false, current_device(), &executable, &symbol);                      \
  if (error)                                                                                       \
  return error

HIP_CALL(hipGetSymbolAddress, (uint64_t *address, const void *shadow), (address, shadow)) {
  if (!address)
    return INVALID_VALUE;
  VARIABLE(shadow);
  *address = symbol->address;
  return OK;
}

HIP_CALL(hipGetSymbolSize, (size_t *size, const void *shadow), (size, shadow)) {
  if (!size)
    return INVALID_VALUE;
  VARIABLE(shadow);
  *size = symbol->size;
  return OK;
}

HIP_CALL(hipMemcpyToSymbol, (const void *shadow, const void *from, size_t size, size_t offset),
         (shadow, from, size, offset)) {
  VARIABLE(shadow);
  return offset + size > symbol->size ? INVALID_VALUE
                                      : copy_now((void *)(symbol->address + offset), from, size);
}

HIP_CALL(hipMemcpyFromSymbol, (void *to, const void *shadow, size_t size, size_t offset),
         (to, shadow, size, offset)) {
  VARIABLE(shadow);
  return offset + size > symbol->size ? INVALID_VALUE
                                      : copy_now(to, (void *)(symbol->address + offset), size);
}

HIP_CALL(__hipPushCallConfiguration,
         (struct dim3 grid, struct dim3 block, size_t shared_bytes, void *stream),
         (grid, block, shared_bytes, stream)) {
  configuration = (struct call_configuration){grid, block, shared_bytes, stream};
  return OK;
}

HIP_CALL(__hipPopCallConfiguration,
         (struct dim3 * grid, struct dim3 *block, size_t *shared_bytes, void **stream),
         (grid, block, shared_bytes, stream)) {
  *grid = configuration.grid;
  *block = configuration.block;
  *shared_bytes = configuration.shared_bytes;
  *stream = configuration.stream;
  return OK;
}

HIP_CALL(hipLaunchKernel,
         (const void *stub, struct dim3 grid, struct dim3 block, void **arguments,
          size_t shared_bytes, void *handle),
         (stub, grid, block, arguments, shared_bytes, handle)) {
  struct stream *stream = mock_stream(handle, current_device());
  if (!stream)
    return CONTEXT_IS_DESTROYED;
  struct executable *executable;
  struct symbol *kernel;
  int error = resolve(stub, true, stream->device, &executable, &kernel);
  struct geometry geometry = {{grid.x, grid.y, grid.z}, {block.x, block.y, block.z}, shared_bytes};
  return error ? error : launch_kernel(executable, kernel, geometry, handle, arguments, NULL);
}
