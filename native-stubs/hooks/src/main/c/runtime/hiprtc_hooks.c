#include "hiprtc_hooks.h"

#include "image.h"
#include "late_libraries.h"
#include "linker.h"
#include "monitor.h"
#include "policy.h"
#include "queue.h"
#include "requests.h"

#include <dlfcn.h>
#include <elf.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { SUCCESS = 0, MAX_COPIES = 4 };

// The own functions of libhiprtc or libamdhip64, which has hiprtc's too. Those it lacks are NULL.
struct library {
  void *handle;
  int (*create)(void **program, const char *source, const char *name, int count,
                const char **headers, const char **names);
  int (*add_name)(void *program, const char *expression);
  int (*compile)(void *program, int count, const char **options);
  int (*destroy)(void **program);
  int (*get_code_size)(void *program, size_t *size);
  int (*get_code)(void *program, char *into);
  int (*load_file)(void **module, const char *path);
  int (*load_data)(void **module, const void *image);
  int (*load_data_ex)(void **module, const void *image, unsigned count, void *keys, void *values);
};

static struct library copies[MAX_COPIES];
static int copy_count;
static atomic_bool has_compiled;

static struct blob *text(const char *string) {
  return blob_copy(string ?: "", strlen(string ?: ""));
}

static void send_and_release(const char *step, const void *program, struct blob **parts,
                             size_t count) {
  request_hiprtc(step, program, (const struct blob *const *)parts, count);
  while (count-- > 0)
    blob_release(parts[count]);
}

static int create(const struct library *own, const void *caller, void **program, const char *source,
                  const char *name, int count, const char **headers, const char **names) {
  int result = own->create(program, source, name, count, headers, names);
  if (result != SUCCESS || count < 0 || monitor_stopped() || policy_leaves_alone(caller))
    return result;
  struct blob **parts = calloc(2 + 2 * (size_t)count, sizeof *parts);
  if (parts) {
    for (int i = 0; i <= count; i++) {
      parts[2 * i] = text(i == 0 ? name : names[i - 1]);
      parts[2 * i + 1] = text(i == 0 ? source : headers[i - 1]);
    }
    send_and_release("created", *program, parts, 2 + 2 * (size_t)count);
  }
  free(parts);
  return result;
}

static int add_name(const struct library *own, void *program, const char *expression) {
  int result = own->add_name(program, expression);
  if (result == SUCCESS && !monitor_stopped())
    send_and_release("named", program, (struct blob *[]){text(expression)}, 1);
  return result;
}

// NULL if it has none, as after -fgpu-rdc.
static struct blob *code_of(const struct library *own, void *program) {
  size_t size;
  struct blob *code = own->get_code_size(program, &size) == SUCCESS ? blob_create(size) : NULL;
  if (code && size && own->get_code(program, (char *)code->bytes) == SUCCESS)
    return code;
  blob_release(code);
  return NULL;
}

// What hiprtc includes in every program. A library beside it exports the text.
static struct blob *builtin_header(const struct library *own) {
  const char *path = linker_path_of(own->compile) ?: "";
  struct blob *header = NULL;
  // Its soname ends as hiprtc's does.
  const char *version = strstr(basename(path), ".so") ?: ".so";
  char *builtins;
  int folder_length = (int)(basename(path) - path);
  if (asprintf(&builtins, "%.*slibhiprtc-builtins%s", folder_length, path, version) < 0)
    return NULL;
  void *library = dlopen(builtins, RTLD_LAZY);
  const char *bytes = library ? late_libraries_find(library, "__hipRTC_header") : NULL;
  const unsigned *size = library ? late_libraries_find(library, "__hipRTC_header_size") : NULL;
  if (bytes && size)
    header = blob_copy(bytes, *size);
  if (library)
    dlclose(library);
  free(builtins);
  return header;
}

static int compile(const struct library *own, void *program, int count, const char **options) {
  int result = own->compile(program, count, options);
  if (result != SUCCESS || count < 0 || monitor_stopped())
    return result;
  struct blob **parts = calloc(2 + (size_t)count, sizeof *parts);
  if (parts) {
    parts[0] = code_of(own, program);
    parts[1] = builtin_header(own);
    for (int i = 0; i < count; i++)
      parts[2 + i] = text(options[i]);
    has_compiled = true;
    send_and_release("compiled", program, parts, 2 + (size_t)count);
  }
  free(parts);
  return result;
}

static int destroy(const struct library *own, void **program) {
  if (program && !monitor_stopped())
    send_and_release("destroyed", *program, NULL, 0);
  return own->destroy(program);
}

// HIP may point into an image for as long as it is loaded, so each distinct one stays for good.
static const void *keep(struct blob *image) {
  static struct kept {
    struct kept *next;
    struct blob *image;
  } *all;
  monitor_enter();
  struct kept *kept = all;
  while (kept && (kept->image->size != image->size ||
                  memcmp(kept->image->bytes, image->bytes, image->size) != 0))
    kept = kept->next;
  if (!kept && (kept = malloc(sizeof *kept))) {
    *kept = (struct kept){all, blob_retain(image)};
    all = kept;
  }
  monitor_exit();
  return kept ? kept->image->bytes : NULL;
}

// Returns whether the module was loaded with counters. If not, the caller loads the original.
static bool load_counting(const struct library *own, void **module, const void *address,
                          const char *path) {
  if (!has_compiled || !module || (!address && !path) || monitor_stopped())
    return false;
  struct blob *image = image_copy(address, path).copy;
  bool is_elf = image && image->size > SELFMAG && memcmp(image->bytes, ELFMAG, SELFMAG) == 0;
  struct blob *counting = is_elf ? request_rebuild(image) : NULL;
  const void *kept = counting ? keep(counting) : NULL;
  bool is_loaded = kept && own->load_data(module, kept) == SUCCESS;
  if (kept && !is_loaded)
    request_not_loaded(image);
  blob_release(counting);
  blob_release(image);
  return is_loaded;
}

// A hook cannot tell which library it stands in, so each copy has its own.
#define HOOKS(n)                                                                                   \
  static int create##n(void **program, const char *source, const char *name, int count,            \
                       const char **headers, const char **names) {                                 \
    return create(&copies[n], __builtin_return_address(0), program, source, name, count, headers,  \
                  names);                                                                          \
  }                                                                                                \
  static int add_name##n(void *program, const char *expression) {                                  \
    return add_name(&copies[n], program, expression);                                              \
  }                                                                                                \
  static int compile##n(void *program, int count, const char **options) {                          \
    return compile(&copies[n], program, count, options);                                           \
  }                                                                                                \
  static int destroy##n(void **program) { return destroy(&copies[n], program); }                   \
  static int load_file##n(void **module, const char *path) {                                       \
    return load_counting(&copies[n], module, NULL, path) ? SUCCESS                                 \
                                                         : copies[n].load_file(module, path);      \
  }                                                                                                \
  static int load_data##n(void **module, const void *image) {                                      \
    return load_counting(&copies[n], module, image, NULL) ? SUCCESS                                \
                                                          : copies[n].load_data(module, image);    \
  }                                                                                                \
  /* HIP ignores the options. */                                                                   \
  static int load_data_ex##n(void **module, const void *image, unsigned count, void *keys,         \
                             void *values) {                                                       \
    return load_counting(&copies[n], module, image, NULL)                                          \
               ? SUCCESS                                                                           \
               : copies[n].load_data_ex(module, image, count, keys, values);                       \
  }                                                                                                \
  static const struct redirection REDIRECTIONS##n[] = {                                            \
      {"hiprtcCreateProgram", create##n, (void **)&copies[n].create},                              \
      {"hiprtcAddNameExpression", add_name##n, (void **)&copies[n].add_name},                      \
      {"hiprtcCompileProgram", compile##n, (void **)&copies[n].compile},                           \
      {"hiprtcDestroyProgram", destroy##n, (void **)&copies[n].destroy},                           \
      {"hipModuleLoad", load_file##n, (void **)&copies[n].load_file},                              \
      {"hipModuleLoadData", load_data##n, (void **)&copies[n].load_data},                          \
      {"hipModuleLoadDataEx", load_data_ex##n, (void **)&copies[n].load_data_ex}};

// clang-format off
HOOKS(0) HOOKS(1) HOOKS(2) HOOKS(3)
static const struct redirection *const REDIRECTIONS[MAX_COPIES] =
    {REDIRECTIONS0, REDIRECTIONS1, REDIRECTIONS2, REDIRECTIONS3};
// clang-format on

static bool adopt(void *handle) {
  for (int i = 0; i < copy_count; i++) {
    if (copies[i].handle == handle)
      return false;
  }
  if (copy_count < MAX_COPIES) {
    copies[copy_count] =
        (struct library){.handle = handle,
                         .get_code_size = late_libraries_find(handle, "hiprtcGetCodeSize"),
                         .get_code = late_libraries_find(handle, "hiprtcGetCode")};
    size_t count = sizeof REDIRECTIONS0 / sizeof *REDIRECTIONS0;
    if (linker_redirect(handle, REDIRECTIONS[copy_count++], count))
      return true;
  }
  queue_note("A copy of hiprtc or HIP cannot be hooked, so what hiprtc compiles is not counted.");
  return false;
}

void hiprtc_hooks_search(void) {
  linker_each_loaded("libhiprtc.so", adopt);
  linker_each_loaded("libamdhip64.so", adopt);
}
