// Immutable bytes with a reference count: a copy of an image, or of device memory.
#pragma once

#include <stdatomic.h>
#include <stddef.h>

struct blob {
  atomic_size_t references;
  size_t size;
  _Alignas(16) unsigned char bytes[];
};

// Zeroed, with one reference. A NUL follows the bytes, so text needs none. NULL if there is no
// memory.
struct blob *blob_create(size_t size);
struct blob *blob_copy(const void *bytes, size_t size);

// Both accept NULL.
struct blob *blob_retain(struct blob *blob);
void blob_release(struct blob *blob);
