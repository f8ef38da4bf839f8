// A tool in the manner of those that are preloaded.
#include <dlfcn.h>

int vendor_load(int value) {
  int (*next)(int) = dlsym(dlopen("./libvendor.so", RTLD_LAZY), "vendor_load");
  return -next(value);
}
