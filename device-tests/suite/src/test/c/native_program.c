// A HIP program with no JVM. It runs collatz from the image that it is given, says what a JVM could
// have changed about its process, and exits with 7.
#include <locale.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>

int hipModuleLoad(void **, const char *), hipModuleGetFunction(void **, void *, const char *);
int hipMalloc(void **, size_t);
int hipModuleLaunchKernel(void *, unsigned, unsigned, unsigned, unsigned, unsigned, unsigned,
                          unsigned, void *, void **, void **);

int main(int count, char **arguments) {
  volatile char more_than_a_java_threads_stack[4 << 20];
  for (size_t at = sizeof more_than_a_java_threads_stack; at > 0; at -= 4096)
    more_than_a_java_threads_stack[at - 1] = 1;

  void *module, *kernel, *array;
  int n = 100;
  void *parameters[] = {&array, &n};
  if (count != 2 || hipModuleLoad(&module, arguments[1]) ||
      hipModuleGetFunction(&kernel, module, "collatz") || hipMalloc(&array, n * sizeof(int)) ||
      hipModuleLaunchKernel(kernel, 1, 1, 1, 256, 1, 1, 0, NULL, parameters, NULL))
    return 1;
  printf("locale %s, preload %s, SIGPIPE %s\n", setlocale(LC_ALL, NULL),
         getenv("LD_PRELOAD") ?: "none", signal(SIGPIPE, SIG_DFL) == SIG_DFL ? "default" : "taken");
  return 7;
}
