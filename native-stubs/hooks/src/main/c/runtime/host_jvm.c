// For "offloadprof run --native": the profiler is Java, so a program that has no JVM gets one. This
// library is then preloaded, and starts the JVM with the agent before the program's main function.
#include <dlfcn.h>
#include <jni.h>
#include <locale.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// One word a line: the path of libjvm.so, and then its options.
#define COMMAND_VARIABLE "OFFLOADPROF_HOST_JVM"

enum { MOST_OPTIONS = 16 };

// Returns why it failed, or NULL.
static void *create_jvm(void *command) {
  char *rest = command;
  void *library = dlopen(strsep(&rest, "\n"), RTLD_NOW | RTLD_GLOBAL);
  __typeof__(JNI_CreateJavaVM) *create = library ? dlsym(library, "JNI_CreateJavaVM") : NULL;
  if (!create)
    return strdup(dlerror());
  JavaVMOption options[MOST_OPTIONS] = {0};
  JavaVMInitArgs arguments = {.version = JNI_VERSION_1_8, .options = options};
  while (rest && arguments.nOptions < MOST_OPTIONS)
    options[arguments.nOptions++].optionString = strsep(&rest, "\n");
  JavaVM *vm;
  void *jni;
  if (create(&vm, &jni, &arguments) != JNI_OK)
    return "the JVM did not start";
  (*vm)->DetachCurrentThread(vm);
  return NULL;
}

// This library is the first in the list. The program's children must not depend on its file.
static void leave_preload_list(void) {
  const char *others = strchr(getenv("LD_PRELOAD") ?: "", ':');
  if (others)
    setenv("LD_PRELOAD", others + 1, 1);
  else
    unsetenv("LD_PRELOAD");
}

__attribute__((constructor)) static void start_jvm_if_asked(void) {
  const char *asked = secure_getenv(COMMAND_VARIABLE);
  if (!asked)
    return;
  char *command = strdup(asked);
  unsetenv(COMMAND_VARIABLE);
  leave_preload_list();

  // A JVM takes on the user's locale and ignores SIGPIPE, and the program expects neither.
  char *locale = strdup(setlocale(LC_ALL, NULL));
  struct sigaction on_broken_pipe;
  sigaction(SIGPIPE, NULL, &on_broken_pipe);

  // On a thread of its own, since a JVM would cut the main thread's stack down to a Java thread's.
  pthread_t thread;
  void *failure = "no thread could be started";
  if (command && pthread_create(&thread, NULL, create_jvm, command) == 0)
    pthread_join(thread, &failure);
  if (failure)
    fprintf(stderr, "offloadprof: this program is not profiled: %s\n", (char *)failure);

  sigaction(SIGPIPE, &on_broken_pipe, NULL);
  setlocale(LC_ALL, locale);
  free(locale);
}
