// The little of ROCr's interface that the hooks use. Handles are structs of one word there.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef int hsa_status;
enum { HSA_SUCCESS = 0 };

typedef hsa_status hsa_freeze_function(uint64_t executable, const char *options);
typedef hsa_status hsa_destroy_function(uint64_t executable);

// What a tool's OnLoad receives. ROCr only ever appends to these tables.
struct hsa_core_table {
  uint32_t version[4];
  void *first_functions[84];
  hsa_destroy_function *executable_destroy;
  void *executable_load_code_object;
  hsa_freeze_function *executable_freeze;
};

struct hsa_api_table {
  uint32_t version[4];
  struct hsa_core_table *core;
};

enum { HSA_EXTENSION_AMD_LOADER = 0x201 };
enum { HSA_EXECUTABLE_INFO_STATE = 2, HSA_EXECUTABLE_STATE_FROZEN = 1 };

enum hsa_code_object_info {
  HSA_CODE_OBJECT_AGENT = 3,
  HSA_CODE_OBJECT_MEMORY_BASE = 5,
  HSA_CODE_OBJECT_MEMORY_SIZE = 6,
  HSA_CODE_OBJECT_LOAD_DELTA = 8,
  HSA_CODE_OBJECT_LOAD_BASE = 9,
  HSA_CODE_OBJECT_LOAD_SIZE = 10,
};

// hsa_ven_amd_loader_1_03_pfn_t
struct hsa_loader_table {
  void *queries[3];
  hsa_status (*iterate_code_objects)(uint64_t executable,
                                     hsa_status (*callback)(uint64_t executable,
                                                            uint64_t code_object, void *data),
                                     void *data);
  hsa_status (*code_object_info)(uint64_t code_object, enum hsa_code_object_info, void *value);
  void *create_reader;
  hsa_status (*iterate_executables)(hsa_status (*callback)(uint64_t executable, void *data),
                                    void *data);
};

struct hsa_functions {
  hsa_status (*init)(void);
  hsa_status (*shut_down)(void);
  hsa_status (*extension_table)(uint16_t extension, uint16_t major, size_t size, void *table);
  hsa_status (*executable_info)(uint64_t executable, int attribute, void *value);
  hsa_status (*memory_copy)(void *into, const void *from, size_t size);
  hsa_status (*memory_free)(void *address);
};
