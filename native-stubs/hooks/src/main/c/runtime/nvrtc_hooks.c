#include "nvrtc_hooks.h"

#include "late_libraries.h"
#include "linker.h"
#include "nvrtc_programs.h"
#include "queue.h"

enum { MAX_COPIES = 4 };

static struct nvrtc copies[MAX_COPIES];
static int copy_count;

// A hook cannot tell which library it stands in, so each copy has its own.
#define HOOKS(n)                                                                                   \
  static nvrtc_result create##n(nvrtc_program *program, const char *source, const char *name,      \
                                int count, const char *const *headers, const char *const *names) { \
    return nvrtc_programs_create(&copies[n], __builtin_return_address(0), program, source, name,   \
                                 count, headers, names);                                           \
  }                                                                                                \
  static nvrtc_result compile##n(nvrtc_program program, int count, const char *const *options) {   \
    return nvrtc_programs_compile(&copies[n], program, count, options);                            \
  }                                                                                                \
  static nvrtc_result destroy##n(nvrtc_program *program) {                                         \
    return nvrtc_programs_destroy(&copies[n], program);                                            \
  }
#define REDIRECTIONS(n)                                                                            \
  {                                                                                                \
    {"nvrtcCreateProgram", create##n, (void **)&copies[n].create},                                 \
        {"nvrtcCompileProgram", compile##n, (void **)&copies[n].compile}, {                        \
      "nvrtcDestroyProgram", destroy##n, (void **)&copies[n].destroy                               \
    }                                                                                              \
  }

// clang-format off
HOOKS(0) HOOKS(1) HOOKS(2) HOOKS(3)
static const struct redirection REDIRECTIONS[MAX_COPIES][3] =
    {REDIRECTIONS(0), REDIRECTIONS(1), REDIRECTIONS(2), REDIRECTIONS(3)};
// clang-format on

static bool adopt(void *library) {
  for (int i = 0; i < copy_count; i++) {
    if (copies[i].library == library)
      return false;
  }
  struct nvrtc found = {
      .library = library,
      .ptx = {late_libraries_find(library, "nvrtcGetPTXSize"),
              late_libraries_find(library, "nvrtcGetPTX")},
      .cubin = {late_libraries_find(library, "nvrtcGetCUBINSize"),
                late_libraries_find(library, "nvrtcGetCUBIN")}};
  if (!found.ptx.get)
    return false; // libnvrtc-builtins
  if (copy_count < MAX_COPIES) {
    copies[copy_count] = found;
    if (linker_redirect(library, REDIRECTIONS[copy_count++], 3))
      return true;
  }
  queue_note("A copy of NVRTC cannot be hooked, so what it compiles has no source lines.");
  return false;
}

void nvrtc_hooks_search(void) { linker_each_loaded("libnvrtc", adopt); }
