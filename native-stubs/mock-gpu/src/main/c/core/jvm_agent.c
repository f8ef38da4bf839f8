// Puts a JVM on the mock through -agentpath, since a Maven plugin can set the tests' arguments but
// not their environment. The dynamic linker reads its path only at the start, so this starts the
// process again, as the java launcher does for its own libraries. No Java code has run by then.
#include "core.h"
#include <dlfcn.h>
#include <libgen.h>
#include <stdio.h>
#include <unistd.h>

static void choose_devices(char *architectures) {
  for (char *rest, *name = strtok_r(architectures, ",", &rest); name;
       name = strtok_r(NULL, ",", &rest))
    setenv(strncmp(name, "sm_", 3) ? "MOCK_GPU_HIP_DEVICES" : "MOCK_GPU_CUDA_DEVICES", name, false);
}

static void start_again(void) {
  FILE *file = fopen("/proc/self/cmdline", "re");
  if (!file)
    return;
  struct list arguments = {0};
  for (char *word = NULL; getdelim(&word, &(size_t){0}, 0, file) > 0; word = NULL)
    mock_list_add(&arguments, word);
  mock_list_add(&arguments, NULL);
  execv(realpath("/proc/self/exe", NULL), (char **)arguments.items);
}

EXPORT int Agent_OnLoad(void *, char *options, void *) {
  Dl_info core;
  dladdr(Agent_OnLoad, &core);
  char folder[strlen(core.dli_fname) + 1];
  dirname(strcpy(folder, core.dli_fname));
  const char *others = mock_setting("LD_LIBRARY_PATH", "");
  char *hook, *path;
  if (asprintf(&hook, "%s/host-copy", folder) < 0 ||
      asprintf(&path, "%s%s%s", folder, *others ? ":" : "", others) < 0)
    mock_abort("out of host memory");
  if (!strcmp(mock_setting("OFFLOADPROF_ON_FINAL_IR", ""), hook) && strstr(others, folder)) {
    free(hook);
    free(path);
    return 0;
  }
  setenv("OFFLOADPROF_ON_FINAL_IR", hook, true);
  setenv("LD_LIBRARY_PATH", path, true);
  choose_devices(strdup(options ? options : ""));
  start_again();
  mock_say("cannot start the JVM again with %s on LD_LIBRARY_PATH: %m", folder);
  return -1;
}
