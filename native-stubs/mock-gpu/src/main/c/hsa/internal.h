#pragma once
#include "hsa.h"

// The tables that tools get, as in hsa_api_trace.h of ROCm 6.3.
struct table_version {
  uint32_t major, size, step, reserved;
};
struct core_table {
  struct table_version version;
  void *slots[125];
};
struct amd_table {
  struct table_version version;
  void *slots[71];
};
extern struct core_table core_table;
extern struct amd_table amd_table;

// Returns the error that the call fails with, or 0.
int enter(const char *function);

// Defines an HSA function. The exported one calls through its slot, where a tool may have put its
// own; faults are injected below that.
#define HSA_CALL(table, slot, name, parameters, arguments)                                         \
  static int name##_body parameters;                                                               \
  static int name##_entry parameters {                                                             \
    int error = enter(#name);                                                                      \
    return error ? error : name##_body arguments;                                                  \
  }                                                                                                \
  __attribute__((constructor)) static void name##_install(void) {                                  \
    table##_table.slots[slot] = name##_entry;                                                      \
  }                                                                                                \
  EXPORT int name parameters {                                                                     \
    return ((typeof(&name##_entry))table##_table.slots[slot])arguments;                            \
  }                                                                                                \
  static int name##_body parameters

#define ANSWER(type, answer) (*(type *)value = (answer), HSA_OK)

// A GPU's handle is its struct device, and the handles of its parts lie just above that.
enum part { AGENT, ISA, DEVICE_REGION, GROUP_REGION, FINE_HOST_REGION, COARSE_HOST_REGION };
extern const char cpu_agent;
// NULL unless the handle is that part of a GPU.
struct device *device_of(hsa_handle handle, enum part part);
// NULL for the CPU's agent, and for a handle that is no agent.
struct device *device_of_agent(hsa_handle agent);
void copy_loader_extension(void *table, size_t size);
