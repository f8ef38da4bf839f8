// Starting the runtime, each thread's device and last error, and device properties.
#include "hip.h"
#include <stdio.h>

enum { VERSION = 60342134, MAX_BLOCK_LANES = 1024 };

static pthread_once_t started = PTHREAD_ONCE_INIT;
static hsa_handle agents[MAX_DEVICES];
static int device_count;
static _Thread_local int current_ordinal, last_error;
static _Thread_local bool has_called;

static int add_if_gpu(hsa_handle agent, void *) {
  uint32_t type;
  if (!hsa_agent_get_info(agent, HSA_AGENT_INFO_DEVICE, &type) && type == HSA_DEVICE_GPU)
    agents[device_count++] = agent;
  return HSA_OK;
}

static void start(void) {
  if (!hsa_init())
    hsa_iterate_agents(add_if_gpu, NULL);
}

int enter(const char *function) {
  pthread_once(&started, start);
  has_called = true;
  int error = mock_enter(function, current_ordinal, UNKNOWN_ERROR);
  return !error && !device_count ? NO_DEVICE : error;
}

// Up to HIP 6, a call that succeeds clears the last error.
int leave(int error) { return last_error = error; }

struct device *current_device(void) { return mock_device(PLATFORM_HIP, current_ordinal); }

hsa_handle agent_of(const struct device *device) { return agents[device->ordinal]; }

EXPORT int hipGetLastError(void) {
  int error = enter("hipGetLastError");
  if (error)
    return leave(error);
  error = last_error;
  last_error = OK;
  return error;
}

// It neither starts the runtime nor touches the last error. A thread has no device, -1, until it
// makes another call.
EXPORT int hipGetStreamDeviceId(void *handle) {
  if (mock_enter("hipGetStreamDeviceId", current_ordinal, UNKNOWN_ERROR))
    return -1;
  if (!handle)
    return has_called && device_count ? current_ordinal : -1;
  struct stream *stream = current_device() ? mock_stream(handle, current_device()) : NULL;
  return stream ? stream->device->ordinal : -1;
}

HIP_CALL(hipPeekAtLastError, (void), ()) { return last_error; }

HIP_CALL(hipInit, (unsigned flags), (flags)) { return flags ? INVALID_VALUE : OK; }

static int answer(int *into, int value) {
  if (into)
    *into = value;
  return into ? OK : INVALID_VALUE;
}

EXPORT int hipGetDeviceCount(int *count) {
  int error = enter("hipGetDeviceCount");
  return leave(answer(count, device_count) ? INVALID_VALUE : error);
}

EXPORT int hipRuntimeGetVersion(int *version) {
  int error = enter("hipRuntimeGetVersion");
  return leave(error && error != NO_DEVICE ? error : answer(version, VERSION));
}

HIP_CALL(hipDriverGetVersion, (int *version), (version)) { return answer(version, VERSION); }

HIP_CALL(hipGetDevice, (int *ordinal), (ordinal)) { return answer(ordinal, current_ordinal); }

HIP_CALL(hipDeviceGet, (int *device, int ordinal), (device, ordinal)) {
  return mock_device(PLATFORM_HIP, ordinal) ? answer(device, ordinal) : INVALID_DEVICE;
}

HIP_CALL(hipSetDevice, (int ordinal), (ordinal)) {
  if (!mock_device(PLATFORM_HIP, ordinal))
    return INVALID_DEVICE;
  current_ordinal = ordinal;
  return OK;
}

// Offsets in hipDeviceProp_t. The name is at 0, and the PCI domain and device are left 0.
struct property_layout {
  size_t size, memory, warp_size, block_lanes, processors, pci_bus, target;
};

static int describe(char *properties, int ordinal, struct property_layout layout) {
  struct device *device = mock_device(PLATFORM_HIP, ordinal);
  if (!properties || !device)
    return properties ? INVALID_DEVICE : INVALID_VALUE;
  memset(properties, 0, layout.size);
  strcpy(properties, device->name);
  strcpy(properties + layout.target, device->target);
  memcpy(properties + layout.memory, &(size_t){DEVICE_MEMORY_BYTES}, sizeof(size_t));
  memcpy(properties + layout.warp_size, &device->wave_size, sizeof(int));
  memcpy(properties + layout.block_lanes, &(int){MAX_BLOCK_LANES}, sizeof(int));
  memcpy(properties + layout.processors, &(int){1}, sizeof(int));
  memcpy(properties + layout.pci_bus, &device->pci_bus, sizeof(int));
  return OK;
}

static const struct property_layout R0000 = {792, 256, 276, 280, 336, 368, 396};
static const struct property_layout R0600 = {1472, 288, 308, 320, 388, 584, 1160};

HIP_CALL(hipGetDeviceProperties, (char *properties, int ordinal), (properties, ordinal)) {
  return describe(properties, ordinal, R0000);
}

HIP_CALL(hipGetDevicePropertiesR0000, (char *properties, int ordinal), (properties, ordinal)) {
  return describe(properties, ordinal, R0000);
}

HIP_CALL(hipGetDevicePropertiesR0600, (char *properties, int ordinal), (properties, ordinal)) {
  return describe(properties, ordinal, R0600);
}

HIP_CALL(hipDeviceGetAttribute, (int *value, int attribute, int ordinal),
         (value, attribute, ordinal)) {
  enum { BLOCK_LANES = 56, PROCESSORS = 63, PCI_BUS = 67, PCI_DEVICE, PCI_DOMAIN, WARP_SIZE = 87 };
  struct device *device = mock_device(PLATFORM_HIP, ordinal);
  if (!device)
    return INVALID_DEVICE;
  switch (attribute) {
  case BLOCK_LANES:
    return answer(value, MAX_BLOCK_LANES);
  case PROCESSORS:
    return answer(value, 1);
  case PCI_BUS:
    return answer(value, device->pci_bus);
  case PCI_DEVICE:
  case PCI_DOMAIN:
    return answer(value, 0);
  case WARP_SIZE:
    return answer(value, device->wave_size);
  default:
    return INVALID_VALUE;
  }
}

HIP_CALL(hipDeviceGetName, (char *name, int size, int ordinal), (name, size, ordinal)) {
  struct device *device = mock_device(PLATFORM_HIP, ordinal);
  if (!device || !name || size <= 0)
    return device ? INVALID_VALUE : INVALID_DEVICE;
  snprintf(name, size, "%s", device->name);
  return OK;
}

HIP_CALL(hipDeviceGetPCIBusId, (char *id, int size, int ordinal), (id, size, ordinal)) {
  struct device *device = mock_device(PLATFORM_HIP, ordinal);
  if (!device || !id || size <= 0)
    return device ? INVALID_VALUE : INVALID_DEVICE;
  return snprintf(id, size, "0000:%02x:00.0", device->pci_bus) < size ? OK : INVALID_VALUE;
}

HIP_CALL(hipDeviceSynchronize, (void), ()) {
  return mock_capture_break_all(PLATFORM_HIP) ? CAPTURE_UNSUPPORTED
                                              : mock_device_drain(current_device());
}

// Modules outlive a reset; streams and allocations do not.
HIP_CALL(hipDeviceReset, (void), ()) {
  struct device *device = current_device();
  mock_device_drain(device);
  mock_destroy_streams_of(device);
  mock_free_all_of(device);
  device->fault = OK;
  return OK;
}

EXPORT const char *hipGetErrorName(int error) {
  static const char *const names[UNKNOWN_ERROR] = {
      [OK] = "hipSuccess",
      [INVALID_VALUE] = "hipErrorInvalidValue",
      [OUT_OF_MEMORY] = "hipErrorOutOfMemory",
      [HIP_INVALID_SYMBOL] = "hipErrorInvalidSymbol",
      [HIP_INVALID_MEMCPY_DIRECTION] = "hipErrorInvalidMemcpyDirection",
      [HIP_INVALID_DEVICE_FUNCTION] = "hipErrorInvalidDeviceFunction",
      [NO_DEVICE] = "hipErrorNoDevice",
      [INVALID_DEVICE] = "hipErrorInvalidDevice",
      [INVALID_IMAGE] = "hipErrorInvalidImage",
      [NO_BINARY_FOR_GPU] = "hipErrorNoBinaryForGpu",
      [FILE_NOT_FOUND] = "hipErrorFileNotFound",
      [HIP_SHARED_OBJECT_INIT_FAILED] = "hipErrorSharedObjectInitFailed",
      [INVALID_HANDLE] = "hipErrorInvalidHandle",
      [ILLEGAL_STATE] = "hipErrorIllegalState",
      [NOT_FOUND] = "hipErrorNotFound",
      [NOT_READY] = "hipErrorNotReady",
      [ILLEGAL_ADDRESS] = "hipErrorIllegalAddress",
      [CONTEXT_IS_DESTROYED] = "hipErrorContextIsDestroyed",
      [LAUNCH_FAILURE] = "hipErrorLaunchFailure",
      [NOT_SUPPORTED] = "hipErrorNotSupported",
      [CAPTURE_UNSUPPORTED] = "hipErrorStreamCaptureUnsupported",
      [CAPTURE_INVALIDATED] = "hipErrorStreamCaptureInvalidated",
      [CAPTURE_IMPLICIT] = "hipErrorStreamCaptureImplicit",
  };
  return (unsigned)error < COUNT_OF(names) && names[error] ? names[error] : "hipErrorUnknown";
}

EXPORT const char *hipGetErrorString(int error) { return hipGetErrorName(error); }
