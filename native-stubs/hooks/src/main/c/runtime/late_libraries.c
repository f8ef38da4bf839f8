// Bindings bring their own compiler and load it late, so it cannot be hooked at the start. But
// between that load and the first call there is always a dlsym: for one of its functions, or for
// those of the JNI library that needs it. So dlsym is hooked, to look for new libraries first.
#include "late_libraries.h"

#include "hiprtc_hooks.h"
#include "linker.h"
#include "monitor.h"
#include "nvrtc_hooks.h"

#include <stdatomic.h>
#include <time.h>

enum { LONGEST_SEARCH_MS = 1000 };

static void *(*real_dlsym)(void *library, const char *name);

void *late_libraries_find(void *library, const char *name) { return real_dlsym(library, name); }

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
      nvrtc_hooks_search();
      hiprtc_hooks_search();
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

void late_libraries_watch(void) {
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
