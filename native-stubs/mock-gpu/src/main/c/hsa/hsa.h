// The part of HSA that the mock has. A handle is a struct of one u64, which is passed like a u64.
#pragma once
#include "../core/core.h"

typedef uint64_t hsa_handle;

enum {
  HSA_OK = 0,
  HSA_ERROR = 0x1000,
  HSA_INVALID_ARGUMENT = 0x1001,
  HSA_INVALID_ALLOCATION = 0x1003,
  HSA_INVALID_AGENT = 0x1004,
  HSA_INVALID_REGION = 0x1005,
  HSA_OUT_OF_RESOURCES = 0x1008,
  HSA_NOT_INITIALIZED = 0x100B,
  HSA_INCOMPATIBLE_ARGUMENTS = 0x100D,
  HSA_INVALID_CODE_OBJECT = 0x1010,
  HSA_INVALID_EXECUTABLE = 0x1011,
  HSA_FROZEN_EXECUTABLE = 0x1012,
  HSA_INVALID_SYMBOL_NAME = 0x1013,
  HSA_VARIABLE_UNDEFINED = 0x1015,
  HSA_INVALID_ISA = 0x1017,
  HSA_INVALID_EXECUTABLE_SYMBOL = 0x1019,
  HSA_INVALID_FILE = 0x1020,
  HSA_INVALID_CODE_OBJECT_READER = 0x1021,
};
enum { HSA_AGENT_INFO_DEVICE = 17, HSA_DEVICE_CPU = 0, HSA_DEVICE_GPU = 1 };

typedef int hsa_visitor(hsa_handle item, void *data);

// What the mock HIP calls. The handle of a symbol is its struct symbol.
int hsa_init(void);
int hsa_iterate_agents(hsa_visitor *visit, void *data);
int hsa_agent_get_info(hsa_handle agent, int attribute, void *value);
int hsa_code_object_reader_create_from_memory(const void *bytes, size_t size, hsa_handle *reader);
int hsa_code_object_reader_destroy(hsa_handle reader);
int hsa_executable_create_alt(int profile, int rounding, const char *options,
                              hsa_handle *executable);
int hsa_executable_load_agent_code_object(hsa_handle executable, hsa_handle agent,
                                          hsa_handle reader, const char *options,
                                          hsa_handle *loaded);
int hsa_executable_freeze(hsa_handle executable, const char *options);
int hsa_executable_destroy(hsa_handle executable);
int hsa_executable_get_symbol_by_name(hsa_handle executable, const char *name,
                                      const hsa_handle *agent, hsa_handle *symbol);
