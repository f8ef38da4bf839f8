#include "nvrtc_programs.h"

#include "monitor.h"
#include "policy.h"
#include "requests.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum { NVRTC_SUCCESS = 0 };

// The order of request_compiled's parts.
enum { PTX, CUBIN, UNOPTIMISED_PTX, FIRST_SOURCE };

struct program {
  struct program *next;
  nvrtc_program handle;
  size_t part_count;
  struct blob *parts[];
};

// Guards the list. A program itself is used by one thread at a time, as NVRTC demands.
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct program *programs;

static struct program *find(nvrtc_program handle, bool remove) {
  if (monitor_stopped())
    return NULL;
  pthread_mutex_lock(&lock);
  struct program **at = &programs;
  while (*at && (*at)->handle != handle)
    at = &(*at)->next;
  struct program *program = *at;
  if (program && remove)
    *at = program->next;
  pthread_mutex_unlock(&lock);
  return program;
}

static void add_source(struct program *program, const char *name, const char *text) {
  program->parts[program->part_count++] = blob_copy(name, strlen(name));
  program->parts[program->part_count++] = blob_copy(text, strlen(text));
}

nvrtc_result nvrtc_programs_create(const struct nvrtc *nvrtc, const void *caller,
                                   nvrtc_program *handle, const char *source, const char *name,
                                   int header_count, const char *const *headers,
                                   const char *const *names) {
  nvrtc_result result = nvrtc->create(handle, source, name, header_count, headers, names);
  if (result != NVRTC_SUCCESS || monitor_stopped() || policy_leaves_alone(caller))
    return result;
  size_t most_parts = FIRST_SOURCE + 2 * (1 + (size_t)header_count);
  struct program *program = calloc(1, sizeof *program + most_parts * sizeof *program->parts);
  if (program) {
    program->handle = *handle;
    program->part_count = FIRST_SOURCE;
    add_source(program, name && *name ? name : "default_program", source ?: "");
    for (int i = 0; i < header_count; i++)
      add_source(program, names[i] ?: "", headers[i] ?: "");
    pthread_mutex_lock(&lock);
    program->next = programs;
    programs = program;
    pthread_mutex_unlock(&lock);
  }
  return result;
}

nvrtc_result nvrtc_programs_destroy(const struct nvrtc *nvrtc, nvrtc_program *handle) {
  struct program *program = handle ? find(*handle, true) : NULL;
  for (size_t i = FIRST_SOURCE; program && i < program->part_count; i++)
    blob_release(program->parts[i]);
  free(program);
  return nvrtc->destroy(handle);
}

static struct blob *take(struct nvrtc_output output, nvrtc_program program) {
  size_t size;
  struct blob *bytes =
      output.get_size && output.get_size(program, &size) == NVRTC_SUCCESS ? blob_create(size) : 0;
  if (!bytes || !size || output.get(program, (char *)bytes->bytes) == NVRTC_SUCCESS)
    return bytes;
  blob_release(bytes);
  return NULL;
}

static bool is(const char *option, const char *short_name, const char *long_name) {
  size_t length = option ? strcspn(option, "= ") : 0;
  return length && ((length == strlen(short_name) && !strncmp(option, short_name, length)) ||
                    (length == strlen(long_name) && !strncmp(option, long_name, length)));
}

static bool asks_for_debugging(const char *option) { return is(option, "-G", "--device-debug"); }
static bool asks_for_lines(const char *option) {
  return is(option, "-lineinfo", "--generate-line-info");
}
static bool optimises_debugging(const char *option) { return is(option, "-dopt", "--dopt"); }

static bool any(bool (*test)(const char *), int count, const char *const *options) {
  while (count-- > 0) {
    if (test(options[count]))
      return true;
  }
  return false;
}

// NVRTC lets a program be compiled again, and the last time decides what it holds.
static struct blob *compile_unoptimised(const struct nvrtc *nvrtc, nvrtc_program program, int count,
                                        const char *const *options, const char **scratch) {
  int kept = 0;
  for (int i = 0; i < count; i++) {
    if (!asks_for_debugging(options[i]) && !asks_for_lines(options[i]) &&
        !optimises_debugging(options[i]))
      scratch[kept++] = options[i];
  }
  scratch[kept++] = "-G";
  return nvrtc->compile(program, kept, scratch) == NVRTC_SUCCESS ? take(nvrtc->ptx, program) : NULL;
}

nvrtc_result nvrtc_programs_compile(const struct nvrtc *nvrtc, nvrtc_program handle, int count,
                                    const char *const *options) {
  struct program *program = count == 0 || (count > 0 && options) ? find(handle, false) : NULL;
  const char **ours = program ? calloc((size_t)count + 1, sizeof *ours) : NULL;
  if (!ours)
    return nvrtc->compile(handle, count, options);

  struct blob **parts = program->parts;
  bool debugs = any(asks_for_debugging, count, options);
  if (policy_mode() == OFFLOADPROF_COVERAGE &&
      (!debugs || any(optimises_debugging, count, options)))
    parts[UNOPTIMISED_PTX] = compile_unoptimised(nvrtc, handle, count, options, ours);

  for (int i = 0; i < count; i++)
    ours[i] = options[i];
  ours[count] = "-lineinfo";
  bool has_lines = debugs || any(asks_for_lines, count, options);
  nvrtc_result result = nvrtc->compile(handle, count + !has_lines, ours);
  if (result == NVRTC_SUCCESS) {
    parts[PTX] = take(nvrtc->ptx, handle);
    parts[CUBIN] = take(nvrtc->cubin, handle);
    request_compiled((const struct blob *const *)parts, program->part_count);
  }
  for (int i = 0; i < FIRST_SOURCE; i++) {
    blob_release(parts[i]);
    parts[i] = NULL;
  }
  free(ours);
  return result;
}
