#include "check.h"
#include "linker.h"

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

static int (*original)(int);
static void *absent = &absent;

static int hook(int value) { return 100 * original(value); }

static void *redirect(const char *vendor) {
  void *library = open_library(vendor, RTLD_LAZY);
  struct redirection redirections[] = {{"vendor_load", hook, (void **)&original},
                                       {"vendor_lacks_this", hook, &absent}};
  CHECK(linker_redirect(library, redirections, 2) && absent == NULL);
  return library;
}

static int call(void *library, const char *name) {
  return ((int (*)(int))symbol_of(library, name))(1);
}

TEST(later_lookups_and_later_libraries_get_the_hook) {
  CHECK(call(redirect("./libvendor.so"), "vendor_load") == 200);
  CHECK(call(open_library("./libclient-lazy.so", RTLD_LAZY), "client_call") == 200);
  CHECK(call(open_library("./libclient-now.so", RTLD_NOW), "client_call") == 200);
}

TEST(libraries_that_are_bound_already_get_the_hook) {
  void *lazy = open_library("./libclient-lazy.so", RTLD_LAZY);
  void *read_only = open_library("./libclient-now.so", RTLD_NOW);
  CHECK(call(lazy, "client_call") == 2 && call(read_only, "client_call") == 2);
  redirect("./libvendor.so");
  CHECK(call(lazy, "client_call") == 200 && call(read_only, "client_call") == 200);
}

TEST(a_library_with_only_the_old_hash_table_is_redirected) {
  CHECK(call(redirect("./libvendor-sysv.so"), "vendor_load") == 200);
}

TEST(an_interposer_stays_in_front_of_the_hook) {
  open_library("./libinterposer.so", RTLD_NOW | RTLD_GLOBAL);
  void *client = open_library("./libclient-now.so", RTLD_NOW);
  redirect("./libvendor.so");
  CHECK(call(client, "client_call") == -200);
}

TEST(a_library_with_many_shadows_is_reported_once) {
  dlclose(open_library("./libshadows.so", RTLD_NOW));
  open_library("./libshadows.so", RTLD_NOW);
  CHECK(strcmp(take_event(OFFLOADPROF_SHADOW).text, "./libshadows.so") == 0);
  CHECK(queue_is_empty());
}

TEST(starting_loads_no_hip_and_survives_a_missing_driver) {
  CHECK(offloadprof_start(OFFLOADPROF_HSA | OFFLOADPROF_CUDA, "./missing.so", PATIENT_MS) ==
        OFFLOADPROF_HSA);
  offloadprof_scan();
  CHECK(!linker_open_loaded("libamdhip64") && !linker_open_loaded("libhsa") && queue_is_empty());
}

TEST(a_library_that_is_no_driver_is_refused_with_a_note) {
  CHECK(offloadprof_start(OFFLOADPROF_CUDA, "./libvendor.so", PATIENT_MS) == 0);
  CHECK(strstr(take_event(OFFLOADPROF_NOTE).text, "lacks cuCtxGetCurrent"));
}

TEST(other_hsa_tools_are_kept) {
  setenv("HSA_TOOLS_LIB", "\"/other tool.so\"", true);
  offloadprof_start(OFFLOADPROF_HSA, NULL, PATIENT_MS);
  offloadprof_start(OFFLOADPROF_HSA, NULL, PATIENT_MS);
  CHECK(strcmp(getenv("HSA_TOOLS_LIB"), "\"/other tool.so\" liboffloadprof.so") == 0);
}

// Nobody answers, as Java could not if it needed dlsym. The full wait would trip the test's alarm.
TEST(a_hook_under_the_linkers_lock_does_not_wait_long) {
  offloadprof_start(0, NULL, PATIENT_MS);
  CHECK(!linker_is_our_caller());
  void *library = open_library("./libimpatient.so", RTLD_NOW);
  offloadprof_answer(0, 0); // a sign of life
  dlclose(library);
  take_event(OFFLOADPROF_COLLECT);
  take_event(OFFLOADPROF_COLLECT);
}
