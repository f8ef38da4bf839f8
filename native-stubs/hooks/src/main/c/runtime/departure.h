// The last bytes of an object that is unloaded.
#pragma once

#include "blob.h"
#include "offloadprof.h"

#include <stdbool.h>

// An object on its way out. The runtime's hook fills `bytes` from `ranges` and sets `copied`.
struct departure {
  struct departure *next;
  uint64_t id;
  uint64_t owner;
  uint64_t device_buffer;
  struct blob *bytes; // NULL if there is nothing to copy
  bool copied;
  size_t range_count;
  struct offloadprof_range ranges[];
};

// With room for the ranges' bytes. NULL if there is no memory.
struct departure *departure_create(const struct offloadprof_range *ranges, size_t count);

// Accepts NULL.
void departure_free(struct departure *departure);

// The bytes of the ranges, end to end. NULL unless all of them were copied.
struct blob *departure_gather(const struct departure *departure,
                              const struct offloadprof_range *ranges, size_t count);
