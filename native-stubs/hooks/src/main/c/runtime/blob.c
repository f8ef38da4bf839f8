#include "blob.h"

#include <stdlib.h>
#include <string.h>

// Copies pile up if Java never takes them, as when a JNI library links us and no profiler starts.
static const size_t MAX_TOTAL_SIZE = (size_t)4 << 30;

static atomic_size_t total_size;

struct blob *blob_create(size_t size) {
  if (size > MAX_TOTAL_SIZE)
    return NULL;
  struct blob *blob = NULL;
  if (atomic_fetch_add(&total_size, size) + size <= MAX_TOTAL_SIZE)
    blob = calloc(1, sizeof *blob + size + 1);
  if (!blob) {
    total_size -= size;
    return NULL;
  }
  blob->references = 1;
  blob->size = size;
  return blob;
}

struct blob *blob_copy(const void *bytes, size_t size) {
  struct blob *blob = blob_create(size);
  if (blob && size)
    memcpy(blob->bytes, bytes, size);
  return blob;
}

struct blob *blob_retain(struct blob *blob) {
  if (blob)
    blob->references++;
  return blob;
}

void blob_release(struct blob *blob) {
  if (blob && --blob->references == 0) {
    total_size -= blob->size;
    free(blob);
  }
}
