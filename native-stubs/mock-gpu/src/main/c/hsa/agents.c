// Agents, their instruction sets and their memory. A GPU's handle is its struct device, and the
// handles of its parts lie just above that.
#include "internal.h"
#include <stdio.h>

enum part { AGENT, ISA, DEVICE_REGION, GROUP_REGION, SYSTEM_REGION };
enum { NAME_BYTES = 64 };

static const char cpu_agent;

static struct device *device_of(hsa_handle handle, enum part part) {
  for (int i = 0; i < mock_device_count(PLATFORM_HIP); i++)
    if ((hsa_handle)mock_device(PLATFORM_HIP, i) + part == handle)
      return mock_device(PLATFORM_HIP, i);
  return NULL;
}

struct device *device_of_agent(hsa_handle agent) { return device_of(agent, AGENT); }

HSA_CALL(core, 5, hsa_iterate_agents, (hsa_visitor * visit, void *data), (visit, data)) {
  if (!visit)
    return HSA_INVALID_ARGUMENT;
  int status = visit((hsa_handle)&cpu_agent, data);
  for (int i = 0; !status && i < mock_device_count(PLATFORM_HIP); i++)
    status = visit((hsa_handle)mock_device(PLATFORM_HIP, i), data);
  return status;
}

static int answer_name(void *value, const char *name) {
  strncpy(value, name, NAME_BYTES);
  return HSA_OK;
}

HSA_CALL(core, 6, hsa_agent_get_info, (hsa_handle agent, int attribute, void *value),
         (agent, attribute, value)) {
  enum {
    NAME = 0,
    VENDOR_NAME = 1,
    WAVEFRONT_SIZE = 6,
    NODE = 16,
    AGENT_ISA = 19,
    COMPUTE_UNITS = 0xA002,
    DRIVER_NODE = 0xA004,
    BDF_ID = 0xA006,
    PRODUCT_NAME = 0xA009,
    DOMAIN = 0xA00F,
  };
  struct device *gpu = device_of_agent(agent);
  if (!gpu && agent != (hsa_handle)&cpu_agent)
    return HSA_INVALID_AGENT;
  switch (value ? attribute : -1) {
  case NAME:
    return answer_name(value, gpu ? gpu->processor : "Mock CPU");
  case VENDOR_NAME:
    return answer_name(value, gpu ? "AMD" : "CPU");
  case PRODUCT_NAME:
    return answer_name(value, gpu ? gpu->name : "Mock CPU");
  case WAVEFRONT_SIZE:
    return ANSWER(uint32_t, gpu ? gpu->wave_size : 0);
  case NODE:
  case DRIVER_NODE:
    return ANSWER(uint32_t, gpu ? gpu->ordinal + 1 : 0);
  case HSA_AGENT_INFO_DEVICE:
    return ANSWER(uint32_t, gpu ? HSA_DEVICE_GPU : HSA_DEVICE_CPU);
  case AGENT_ISA:
    return ANSWER(hsa_handle, gpu ? agent + ISA : 0);
  case COMPUTE_UNITS:
    return ANSWER(uint32_t, 1);
  case BDF_ID:
    return ANSWER(uint32_t, gpu ? gpu->pci_bus << 8 : 0);
  case DOMAIN:
    return ANSWER(uint32_t, 0);
  default:
    return HSA_INVALID_ARGUMENT;
  }
}

HSA_CALL(core, 108, hsa_agent_iterate_isas, (hsa_handle agent, hsa_visitor *visit, void *data),
         (agent, visit, data)) {
  if (agent == (hsa_handle)&cpu_agent)
    return HSA_OK;
  return device_of_agent(agent) ? visit(agent + ISA, data) : HSA_INVALID_AGENT;
}

HSA_CALL(core, 109, hsa_isa_get_info_alt, (hsa_handle isa, int attribute, void *value),
         (isa, attribute, value)) {
  enum { NAME_LENGTH, NAME };
  struct device *device = device_of(isa, ISA);
  if (!device)
    return HSA_INVALID_ISA;
  char name[128];
  int size = snprintf(name, sizeof name, "amdgcn-amd-amdhsa--%s", device->target) + 1;
  if (!value || (attribute != NAME_LENGTH && attribute != NAME))
    return HSA_INVALID_ARGUMENT;
  if (attribute == NAME_LENGTH)
    return ANSWER(uint32_t, size);
  memcpy(value, name, size);
  return HSA_OK;
}

HSA_CALL(core, 27, hsa_agent_iterate_regions, (hsa_handle agent, hsa_visitor *visit, void *data),
         (agent, visit, data)) {
  if (agent == (hsa_handle)&cpu_agent)
    return visit((hsa_handle)mock_device(PLATFORM_HIP, 0) + SYSTEM_REGION, data);
  int status = device_of_agent(agent) ? HSA_OK : HSA_INVALID_AGENT;
  for (enum part region = DEVICE_REGION; !status && region <= SYSTEM_REGION; region++)
    status = visit(agent + region, data);
  return status;
}

HSA_CALL(core, 28, hsa_region_get_info, (hsa_handle region, int attribute, void *value),
         (region, attribute, value)) {
  enum { SEGMENT, FLAGS, SIZE, MAX_SIZE = 4, CAN_ALLOCATE, GRANULE, ALIGNMENT };
  enum { HOST_ACCESSIBLE = 0xA000, SEGMENT_GLOBAL = 0, SEGMENT_GROUP = 3 };
  enum { KERNARG = 1, FINE_GRAINED = 2, COARSE_GRAINED = 4 };
  bool group = device_of(region, GROUP_REGION), system = device_of(region, SYSTEM_REGION);
  if (!group && !system && !device_of(region, DEVICE_REGION))
    return HSA_INVALID_REGION;
  switch (value ? attribute : -1) {
  case SEGMENT:
    return ANSWER(uint32_t, group ? SEGMENT_GROUP : SEGMENT_GLOBAL);
  case FLAGS:
    return ANSWER(uint32_t, group ? 0 : system ? KERNARG | FINE_GRAINED : COARSE_GRAINED);
  case SIZE:
  case MAX_SIZE:
    return ANSWER(size_t, group ? 0 : DEVICE_MEMORY_BYTES);
  case CAN_ALLOCATE:
    return ANSWER(bool, !group);
  case GRANULE:
  case ALIGNMENT:
    return ANSWER(size_t, group ? 0 : 4096);
  case HOST_ACCESSIBLE:
    return ANSWER(bool, system);
  default:
    return HSA_INVALID_ARGUMENT;
  }
}

HSA_CALL(core, 33, hsa_memory_allocate, (hsa_handle region, size_t size, void **memory),
         (region, size, memory)) {
  if (!size || !memory)
    return HSA_INVALID_ARGUMENT;
  if (device_of(region, SYSTEM_REGION))
    return (*memory = malloc(size)) ? HSA_OK : HSA_OUT_OF_RESOURCES;
  struct device *device = device_of(region, DEVICE_REGION);
  if (!device)
    return device_of(region, GROUP_REGION) ? HSA_INVALID_ALLOCATION : HSA_INVALID_REGION;
  *memory = (void *)mock_allocate(device, MEMORY_HSA, NULL, size);
  return *memory ? HSA_OK : HSA_OUT_OF_RESOURCES;
}

// It waits for no kernel.
HSA_CALL(core, 34, hsa_memory_free, (void *memory), (memory)) {
  if (mock_is_device_address((uint64_t)memory))
    return mock_free((uint64_t)memory, MEMORY_HSA) ? HSA_OK : HSA_INVALID_ALLOCATION;
  free(memory);
  return HSA_OK;
}

static bool is_on_faulted_device(const void *memory) {
  struct allocation allocation;
  return mock_find_allocation((uint64_t)memory, &allocation) && allocation.device->fault;
}

// It waits for no kernel, and knows nothing of streams or symbols.
HSA_CALL(core, 35, hsa_memory_copy, (void *to, const void *from, size_t size), (to, from, size)) {
  if (!to || !from)
    return HSA_INVALID_ARGUMENT;
  if (is_on_faulted_device(to) || is_on_faulted_device(from))
    return HSA_ERROR;
  mock_copy((uint64_t)to, (uint64_t)from, size);
  return HSA_OK;
}

HSA_CALL(amd, 24, hsa_amd_memory_fill, (void *memory, uint32_t word, size_t count),
         (memory, word, count)) {
  if (!memory || (uintptr_t)memory % sizeof word)
    return HSA_INVALID_ARGUMENT;
  uint32_t *words = mock_backing((uint64_t)memory, count * sizeof word);
  if (count && !words)
    return HSA_INVALID_ALLOCATION;
  if (is_on_faulted_device(memory))
    return HSA_ERROR;
  for (size_t i = 0; i < count; i++)
    words[i] = word;
  return HSA_OK;
}
