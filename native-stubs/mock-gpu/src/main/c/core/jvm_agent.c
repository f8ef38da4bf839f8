// Puts a JVM on the mock through -agentpath, since a Maven plugin can set the tests' arguments but
// not their environment. The dynamic linker reads its path only at the start, so this starts the
// process again, as the java launcher does for its own libraries. No Java code has run by then.
#include "core.h"
#include <libgen.h>
#include <limits.h>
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

static bool is_listed(const char *folder, const char *folders) {
  char wanted[strlen(folder) + sizeof "::"], all[strlen(folders) + sizeof "::"];
  sprintf(wanted, ":%s:", folder);
  sprintf(all, ":%s:", folders);
  return strstr(all, wanted);
}

EXPORT int Agent_OnLoad(void *, char *options, void *) {
  char hook[PATH_MAX], architectures[PATH_MAX];
  mock_path_in_folder(hook, sizeof hook, "host-copy");
  setenv("OFFLOADPROF_ON_FINAL_IR", hook, true);
  snprintf(architectures, sizeof architectures, "%s", options ? options : "");
  choose_devices(architectures);

  const char *folder = dirname(hook), *others = mock_setting("LD_LIBRARY_PATH", "");
  if (is_listed(folder, others))
    return 0;
  char path[strlen(folder) + strlen(others) + sizeof ":"];
  sprintf(path, "%s%s%s", folder, *others ? ":" : "", others);
  if (!setenv("LD_LIBRARY_PATH", path, true))
    start_again();
  mock_say("cannot start the JVM again with %s on LD_LIBRARY_PATH: %m", folder);
  return -1;
}
