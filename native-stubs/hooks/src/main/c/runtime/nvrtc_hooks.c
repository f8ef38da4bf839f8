// Bindings bring their own NVRTC and load it late, so it cannot be hooked at the start. But between
// that load and the first call of NVRTC there is always a dlsym: for one of its functions, or for
// those of the JNI library that needs it. So dlsym is hooked, to look for new libraries first.
#include "nvrtc_hooks.h"

#include "linker.h"
#include "monitor.h"
#include "nvrtc_programs.h"
#include "queue.h"

#include <dlfcn.h>
#include <stdatomic.h>
#include <time.h>

enum { MAX_COPIES = 4, LONGEST_SEARCH_MS = 1000 };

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

static void *(*real_dlsym)(void *library, const char *name);

static bool adopt(void *library) {
  for (int i = 0; i < copy_count; i++) {
    if (copies[i].library == library)
      return false;
  }
  struct nvrtc found = {
      .library = library,
      .ptx = {real_dlsym(library, "nvrtcGetPTXSize"), real_dlsym(library, "nvrtcGetPTX")},
      .cubin = {real_dlsym(library, "nvrtcGetCUBINSize"), real_dlsym(library, "nvrtcGetCUBIN")}};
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

// No lock: a thread that is running a library's constructor holds the linker's, which the search
// needs. It waits a while for another thread's search, and then goes on without.
static void search_new_libraries(void) {
  static _Atomic unsigned long long searched;
  static atomic_bool is_searching;
  for (int waited = 0; !monitor_stopped() && waited < LONGEST_SEARCH_MS; waited++) {
    unsigned long long loads = linker_load_count();
    if (loads == searched)
      return;
    if (!atomic_exchange(&is_searching, true)) {
      linker_each_loaded("libnvrtc", adopt);
      searched = loads;
      is_searching = false;
      return;
    }
    nanosleep(&(struct timespec){.tv_nsec = 1000000}, NULL);
  }
}

static void *hook_dlsym(void *library, const char *name) {
  search_new_libraries();
  // dlsym reads its return address, to find the caller's scope and what RTLD_NEXT means.
  __attribute__((musttail)) return real_dlsym(library, name);
}

void nvrtc_hooks_install(void) {
  static const struct redirection DLSYM = {"dlsym", hook_dlsym, (void **)&real_dlsym};
  static atomic_bool installed;
  if (atomic_exchange(&installed, true))
    return;
  // It moved from libdl to libc in glibc 2.34.
  for (const char *const *name = (const char *[]){"libc.so.6", "libdl.so.2", NULL};
       *name && !real_dlsym; name++) {
    void *library = linker_open_loaded(*name);
    if (library && !linker_redirect(library, &DLSYM, 1))
      break;
  }
  if (real_dlsym)
    search_new_libraries();
}
