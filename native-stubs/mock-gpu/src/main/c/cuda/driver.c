// Starting the driver, its devices, error names and entry points.
#include "cuda.h"
#include <stdio.h>

enum { VERSION = 12060, MAX_ENTRY_POINTS = 128 };

static _Atomic bool initialized;
static struct {
  const char *name;
  void *address;
} entry_points[MAX_ENTRY_POINTS];
static size_t entry_point_count;

void add_entry_point(const char *name, void *address) {
  if (entry_point_count == MAX_ENTRY_POINTS)
    mock_abort("raise MAX_ENTRY_POINTS");
  entry_points[entry_point_count].name = name;
  entry_points[entry_point_count++].address = address;
}

int enter(const char *function, enum need need) {
  struct context *context = current_context();
  int error = mock_enter(function, context ? context->device->ordinal : -1, UNKNOWN_ERROR);
  if (error || need == NEEDS_NOTHING)
    return error;
  if (!initialized)
    return CUDA_NOT_INITIALIZED;
  if (need == NEEDS_INIT)
    return OK;
  return !context ? INVALID_CONTEXT : !context->active ? CONTEXT_IS_DESTROYED : OK;
}

CUDA_CALL(NOTHING, cuInit, (unsigned flags), (flags)) {
  if (flags)
    return INVALID_VALUE;
  initialized = mock_device_count(PLATFORM_CUDA);
  return initialized ? OK : NO_DEVICE;
}

CUDA_CALL(NOTHING, cuDriverGetVersion, (int *version), (version)) {
  return ANSWER(version, VERSION);
}

CUDA_CALL(INIT, cuDeviceGetCount, (int *count), (count)) {
  return ANSWER(count, mock_device_count(PLATFORM_CUDA));
}

CUDA_CALL(INIT, cuDeviceGet, (int *device, int ordinal), (device, ordinal)) {
  return mock_device(PLATFORM_CUDA, ordinal) ? ANSWER(device, ordinal) : INVALID_DEVICE;
}

CUDA_CALL(INIT, cuDeviceGetName, (char *name, int size, int ordinal), (name, size, ordinal)) {
  struct device *device = mock_device(PLATFORM_CUDA, ordinal);
  if (!device || !name || size <= 0)
    return device ? INVALID_VALUE : INVALID_DEVICE;
  snprintf(name, size, "%s", device->name);
  return OK;
}

CUDA_CALL(INIT, cuDeviceTotalMem_v2, (size_t *size, int ordinal), (size, ordinal)) {
  return mock_device(PLATFORM_CUDA, ordinal) ? ANSWER(size, DEVICE_MEMORY_BYTES) : INVALID_DEVICE;
}

CUDA_CALL(INIT, cuDeviceGetAttribute, (int *value, int attribute, int ordinal),
          (value, attribute, ordinal)) {
  enum { BLOCK_LANES = 1, WARP_SIZE = 10, PROCESSORS = 16, PCI_BUS = 33, PCI_DEVICE = 34 };
  enum { BLOCK_X = 2, BLOCK_Y, BLOCK_Z, GRID_X, GRID_Y, GRID_Z, SHARED_BYTES };
  enum { CAN_MAP_HOST_MEMORY = 19, UNIFIED_ADDRESSING = 41, MANAGED_MEMORY = 83 };
  enum { PCI_DOMAIN = 50, CAPABILITY_MAJOR = 75, CAPABILITY_MINOR = 76 };
  struct device *device = mock_device(PLATFORM_CUDA, ordinal);
  if (!device)
    return INVALID_DEVICE;
  int capability = atoi(device->target + strlen("sm_"));
  switch (attribute) {
  case BLOCK_LANES:
    return ANSWER(value, 1024);
  case BLOCK_X:
  case BLOCK_Y:
    return ANSWER(value, 1024);
  case BLOCK_Z:
    return ANSWER(value, 64);
  case GRID_X:
    return ANSWER(value, INT32_MAX);
  case GRID_Y:
  case GRID_Z:
    return ANSWER(value, UINT16_MAX);
  case SHARED_BYTES:
    return ANSWER(value, 48 << 10);
  case CAN_MAP_HOST_MEMORY:
  case UNIFIED_ADDRESSING:
  case MANAGED_MEMORY:
    return ANSWER(value, 1);
  case WARP_SIZE:
    return ANSWER(value, device->wave_size);
  case PROCESSORS:
    return ANSWER(value, 4);
  case PCI_BUS:
    return ANSWER(value, device->pci_bus);
  case PCI_DEVICE:
  case PCI_DOMAIN:
    return ANSWER(value, 0);
  case CAPABILITY_MAJOR:
    return ANSWER(value, capability / 10);
  case CAPABILITY_MINOR:
    return ANSWER(value, capability % 10);
  default:
    return INVALID_VALUE;
  }
}

static int name_error(int error, const char **name) {
  static const char *const names[] = {
      [OK] = "CUDA_SUCCESS",
      [INVALID_VALUE] = "CUDA_ERROR_INVALID_VALUE",
      [OUT_OF_MEMORY] = "CUDA_ERROR_OUT_OF_MEMORY",
      [CUDA_NOT_INITIALIZED] = "CUDA_ERROR_NOT_INITIALIZED",
      [NO_DEVICE] = "CUDA_ERROR_NO_DEVICE",
      [INVALID_DEVICE] = "CUDA_ERROR_INVALID_DEVICE",
      [INVALID_IMAGE] = "CUDA_ERROR_INVALID_IMAGE",
      [INVALID_CONTEXT] = "CUDA_ERROR_INVALID_CONTEXT",
      [NO_BINARY_FOR_GPU] = "CUDA_ERROR_NO_BINARY_FOR_GPU",
      [INVALID_PTX] = "CUDA_ERROR_INVALID_PTX",
      [FILE_NOT_FOUND] = "CUDA_ERROR_FILE_NOT_FOUND",
      [INVALID_HANDLE] = "CUDA_ERROR_INVALID_HANDLE",
      [ILLEGAL_STATE] = "CUDA_ERROR_ILLEGAL_STATE",
      [NOT_FOUND] = "CUDA_ERROR_NOT_FOUND",
      [NOT_READY] = "CUDA_ERROR_NOT_READY",
      [ILLEGAL_ADDRESS] = "CUDA_ERROR_ILLEGAL_ADDRESS",
      [CONTEXT_IS_DESTROYED] = "CUDA_ERROR_CONTEXT_IS_DESTROYED",
      [ASSERTION_FAILED] = "CUDA_ERROR_ASSERT",
      [MISALIGNED_ADDRESS] = "CUDA_ERROR_MISALIGNED_ADDRESS",
      [LAUNCH_FAILURE] = "CUDA_ERROR_LAUNCH_FAILED",
      [CUDA_NOT_PERMITTED] = "CUDA_ERROR_NOT_PERMITTED",
      [NOT_SUPPORTED] = "CUDA_ERROR_NOT_SUPPORTED",
      [CAPTURE_UNSUPPORTED] = "CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED",
      [CAPTURE_INVALIDATED] = "CUDA_ERROR_STREAM_CAPTURE_INVALIDATED",
      [CAPTURE_IMPLICIT] = "CUDA_ERROR_STREAM_CAPTURE_IMPLICIT",
      [UNKNOWN_ERROR] = "CUDA_ERROR_UNKNOWN",
  };
  *name = (unsigned)error < COUNT_OF(names) ? names[error] : NULL;
  return *name ? OK : INVALID_VALUE;
}

CUDA_CALL(NOTHING, cuGetErrorName, (int code, const char **name), (code, name)) {
  return name_error(code, name);
}

CUDA_CALL(NOTHING, cuGetErrorString, (int code, const char **text), (code, text)) {
  return name_error(code, text);
}

// Callers give the name without its suffix. It gets the newest version that they know of.
static void *find_entry_point(const char *name, int version) {
  bool wants_first = version < (strcmp(name, "cuGetProcAddress") ? 3020 : 12000);
  size_t length = strlen(name);
  void *found = NULL;
  for (size_t i = 0; i < entry_point_count; i++) {
    const char *candidate = entry_points[i].name;
    if (strncmp(candidate, name, length))
      continue;
    if (!wants_first && !strcmp(candidate + length, "_v2"))
      return entry_points[i].address;
    if (!candidate[length] && !strstr(name, "_v2"))
      found = entry_points[i].address;
  }
  return found;
}

CUDA_CALL(NOTHING, cuGetProcAddress,
          (const char *name, void **address, int version, uint64_t flags),
          (name, address, version, flags)) {
  if (!name || !address)
    return INVALID_VALUE;
  return (*address = find_entry_point(name, version)) ? OK : NOT_FOUND;
}

CUDA_CALL(NOTHING, cuGetProcAddress_v2,
          (const char *name, void **address, int version, uint64_t flags, int *not_found),
          (name, address, version, flags, not_found)) {
  if (!name || !address)
    return INVALID_VALUE;
  *address = find_entry_point(name, version);
  if (not_found)
    *not_found = !*address;
  return OK;
}

// NVRTC asks for the driver's private tables, and reads their first word, a size, without a check.
CUDA_CALL(NOTHING, cuGetExportTable, (const void **table, const void *id), (table, id)) {
  static const size_t empty[64] = {sizeof(size_t)};
  return ANSWER(table, empty);
}
