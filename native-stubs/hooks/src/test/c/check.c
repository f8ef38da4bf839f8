#include "check.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static struct {
  const char *name;
  void (*run)(void);
} tests[128];
static size_t test_count;

void add_test(const char *name, void (*test)(void)) {
  CHECK(test_count < sizeof tests / sizeof *tests);
  tests[test_count].name = name;
  tests[test_count++].run = test;
}

void check_failed(const char *file, int line, const char *condition) {
  fprintf(stderr, "%s:%d: not true: %s\n", file, line, condition);
  _exit(1);
}

struct offloadprof_event take_event(enum offloadprof_event_kind kind) {
  struct offloadprof_event event;
  CHECK(offloadprof_next_event(&event));
  if (event.kind != kind)
    fprintf(stderr, "event %u instead of %u: %s\n", event.kind, kind, event.text ?: "");
  CHECK(event.kind == kind);
  return event;
}

struct offloadprof_event await_event(enum offloadprof_event_kind kind) {
  CHECK(offloadprof_await_event());
  return take_event(kind);
}

bool queue_is_empty(void) {
  struct offloadprof_event event;
  return !offloadprof_next_event(&event);
}

void *open_library(const char *path, int flags) {
  void *library = dlopen(path, flags);
  if (!library)
    check_failed(__FILE__, __LINE__, dlerror());
  return library;
}

void *symbol_of(void *library, const char *name) {
  void *symbol = dlsym(library, name);
  if (!symbol)
    check_failed(__FILE__, __LINE__, dlerror());
  return symbol;
}

// Runs the named test, or lists them all.
int main(int argc, char **argv) {
  alarm(PATIENT_MS / 1000 - 1);
  for (size_t i = 0; i < test_count; i++) {
    if (argc < 2) {
      puts(tests[i].name);
    } else if (strcmp(argv[1], tests[i].name) == 0) {
      tests[i].run();
      return 0;
    }
  }
  return argc < 2 ? 0 : 2;
}
