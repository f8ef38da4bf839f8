#include "departure.h"

#include <stdlib.h>
#include <string.h>

static struct blob *create_blob_for(const struct offloadprof_range *ranges, size_t range_count) {
  size_t size = 0;
  for (size_t i = 0; i < range_count; i++) {
    if (__builtin_add_overflow(size, ranges[i].size, &size))
      return NULL;
  }
  return range_count ? blob_create(size) : NULL;
}

struct departure *departure_create(const struct offloadprof_range *ranges, size_t count) {
  struct departure *departure = calloc(1, sizeof *departure + count * sizeof *ranges);
  if (departure && count) {
    departure->bytes = create_blob_for(ranges, count);
    departure->range_count = count;
    memcpy(departure->ranges, ranges, count * sizeof *ranges);
  }
  return departure;
}

void departure_free(struct departure *departure) {
  if (departure)
    blob_release(departure->bytes);
  free(departure);
}

// Where the range lies in the copy, or NULL.
static const unsigned char *locate(const struct departure *copy, struct offloadprof_range wanted) {
  const unsigned char *bytes = copy->bytes->bytes;
  for (size_t i = 0; i < copy->range_count; bytes += copy->ranges[i++].size) {
    uint64_t offset = wanted.address - copy->ranges[i].address;
    if (offset <= copy->ranges[i].size && wanted.size <= copy->ranges[i].size - offset)
      return bytes + offset;
  }
  return NULL;
}

struct blob *departure_gather(const struct departure *copy, const struct offloadprof_range *ranges,
                              size_t count) {
  if (!copy->copied)
    return NULL;
  if (copy->range_count == count &&
      memcmp(copy->ranges, ranges, copy->range_count * sizeof *copy->ranges) == 0)
    return blob_retain(copy->bytes);

  struct blob *gathered = create_blob_for(ranges, count);
  size_t offset = 0;
  for (size_t i = 0; gathered && i < count; offset += ranges[i++].size) {
    const unsigned char *source = locate(copy, ranges[i]);
    if (!source) {
      blob_release(gathered);
      return NULL;
    }
    memcpy(gathered->bytes + offset, source, ranges[i].size);
  }
  return gathered;
}
