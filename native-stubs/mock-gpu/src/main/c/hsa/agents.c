// Agents and their instruction sets.
#include "internal.h"
#include <stdio.h>

enum { NAME_BYTES = 64 };

const char cpu_agent;

struct device *device_of(hsa_handle handle, enum part part) {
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
