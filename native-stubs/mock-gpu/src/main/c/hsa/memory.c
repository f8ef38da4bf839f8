// Memory. A pool is a region under another name, but they are not listed alike.
#include "internal.h"

static int visit_parts(hsa_handle agent, enum part first, enum part last, hsa_visitor *visit,
                       void *data) {
  int status = HSA_OK;
  for (enum part part = first; !status && part <= last; part++)
    status = visit(agent + part, data);
  return status;
}

static hsa_handle first_gpu(void) { return (hsa_handle)mock_device(PLATFORM_HIP, 0); }

static int visit_host_memory(hsa_visitor *visit, void *data) {
  return visit_parts(first_gpu(), FINE_HOST_REGION, COARSE_HOST_REGION, visit, data);
}

HSA_CALL(amd, 12, hsa_amd_agent_iterate_memory_pools,
         (hsa_handle agent, hsa_visitor *visit, void *data), (agent, visit, data)) {
  if (agent == (hsa_handle)&cpu_agent)
    return visit_host_memory(visit, data);
  return device_of_agent(agent) ? visit_parts(agent, DEVICE_REGION, GROUP_REGION, visit, data)
                                : HSA_INVALID_AGENT;
}

// As in ROCr, only the first GPU lists its own memory here.
HSA_CALL(core, 27, hsa_agent_iterate_regions, (hsa_handle agent, hsa_visitor *visit, void *data),
         (agent, visit, data)) {
  if (agent != (hsa_handle)&cpu_agent && !device_of_agent(agent))
    return HSA_INVALID_AGENT;
  int status =
      agent == first_gpu() ? visit_parts(agent, DEVICE_REGION, GROUP_REGION, visit, data) : HSA_OK;
  return status ? status : visit_host_memory(visit, data);
}

static bool is_host_memory(hsa_handle region) {
  return device_of(region, FINE_HOST_REGION) || device_of(region, COARSE_HOST_REGION);
}

static int describe(hsa_handle region, int attribute, void *value) {
  enum { SEGMENT, FLAGS, SIZE, CAN_ALLOCATE = 5, GRANULE, ALIGNMENT };
  enum { HOST_ACCESSIBLE = 0xA000, SEGMENT_GLOBAL = 0, SEGMENT_GROUP = 3 };
  enum { KERNARG = 1, FINE_GRAINED = 2, COARSE_GRAINED = 4 };
  bool group = device_of(region, GROUP_REGION), fine = device_of(region, FINE_HOST_REGION);
  if (!group && !is_host_memory(region) && !device_of(region, DEVICE_REGION))
    return HSA_INVALID_REGION;
  switch (value ? attribute : -1) {
  case SEGMENT:
    return ANSWER(uint32_t, group ? SEGMENT_GROUP : SEGMENT_GLOBAL);
  case FLAGS:
    return ANSWER(uint32_t, group ? 0 : fine ? KERNARG | FINE_GRAINED : COARSE_GRAINED);
  case SIZE:
    return ANSWER(size_t, group ? 0 : DEVICE_MEMORY_BYTES);
  case CAN_ALLOCATE:
    return ANSWER(bool, !group);
  case GRANULE:
  case ALIGNMENT:
    return ANSWER(size_t, group ? 0 : 4096);
  case HOST_ACCESSIBLE:
    return ANSWER(bool, is_host_memory(region));
  default:
    return HSA_INVALID_ARGUMENT;
  }
}

HSA_CALL(core, 28, hsa_region_get_info, (hsa_handle region, int attribute, void *value),
         (region, attribute, value)) {
  return describe(region, attribute, value);
}

HSA_CALL(amd, 11, hsa_amd_memory_pool_get_info, (hsa_handle pool, int attribute, void *value),
         (pool, attribute, value)) {
  return describe(pool, attribute, value);
}

static int allocate(hsa_handle region, size_t size, void **memory) {
  if (!size || !memory)
    return HSA_INVALID_ARGUMENT;
  if (is_host_memory(region))
    return (*memory = malloc(size)) ? HSA_OK : HSA_OUT_OF_RESOURCES;
  struct device *device = device_of(region, DEVICE_REGION);
  if (!device)
    return device_of(region, GROUP_REGION) ? HSA_INVALID_ALLOCATION : HSA_INVALID_REGION;
  *memory = (void *)mock_allocate(device, MEMORY_HSA, NULL, size);
  return *memory ? HSA_OK : HSA_OUT_OF_RESOURCES;
}

HSA_CALL(core, 33, hsa_memory_allocate, (hsa_handle region, size_t size, void **memory),
         (region, size, memory)) {
  return allocate(region, size, memory);
}

HSA_CALL(amd, 13, hsa_amd_memory_pool_allocate,
         (hsa_handle pool, size_t size, uint32_t flags, void **memory),
         (pool, size, flags, memory)) {
  return allocate(pool, size, memory);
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
