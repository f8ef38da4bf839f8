#include "requests.h"

#include "monitor.h"
#include "queue.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// NULL for an empty reply too.
__attribute__((format(printf, 2, 3))) static struct blob *send(struct blob *image,
                                                               const char *format, ...) {
  char *text;
  va_list arguments;
  va_start(arguments, format);
  int length = vasprintf(&text, format, arguments);
  va_end(arguments);
  if (length < 0)
    return NULL;
  struct blob *reply = queue_request(text, image);
  free(text);
  if (!reply && image && !monitor_stopped())
    queue_note("Code is loaded as it came, and not counted: the profiler did not answer in "
               "time. Raise the option 'timeout'.");
  if (reply && reply->size)
    return reply;
  blob_release(reply);
  return NULL;
}

// Each part follows its size, as a 64-bit word. NULL stands for an empty one.
static void send_parts(const char *name, const struct blob *const *parts, size_t count) {
  size_t total = 0;
  for (size_t i = 0; i < count; i++)
    total += sizeof(uint64_t) + (parts[i] ? parts[i]->size : 0);
  struct blob *joined = blob_create(total);
  if (!joined)
    return;
  unsigned char *at = joined->bytes;
  for (size_t i = 0; i < count; i++) {
    uint64_t size = parts[i] ? parts[i]->size : 0;
    at = mempcpy(at, &size, sizeof size);
    if (size)
      at = mempcpy(at, parts[i]->bytes, size);
  }
  blob_release(send(joined, "%s", name));
  blob_release(joined);
}

void request_notice(void) {
  static atomic_bool noticed;
  if (!atomic_exchange(&noticed, true))
    blob_release(send(NULL, "notice"));
}

struct blob *request_kernels(struct blob *image, const char *devices) {
  return send(image, "kernels %s", devices);
}

struct blob *request_rewrite(struct blob *image, const char *devices, const char *usage) {
  return send(image, "rewrite %s\n%s", devices, usage);
}

void request_refused(struct blob *image, const char *cause) {
  blob_release(send(image, "refused %s", cause));
}

void request_compiled(const struct blob *const *parts, size_t count) {
  send_parts("compiled", parts, count);
}

void request_linked(const struct blob *cubin, const struct blob *replacement) {
  send_parts("linked", (const struct blob *[]){cubin, replacement}, 2);
}

void request_hiprtc(const char *step, const void *program, const struct blob *const *parts,
                    size_t count) {
  char name[64];
  snprintf(name, sizeof name, "hiprtc %s %p", step, program);
  send_parts(name, parts, count);
}

struct blob *request_rebuild(struct blob *image) { return send(image, "rebuild"); }

void request_not_loaded(struct blob *image) { blob_release(send(image, "not_loaded")); }
