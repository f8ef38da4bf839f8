// A small test harness. The hooks' state is per process, so each test runs in its own.
#pragma once

#include "offloadprof.h"

#include <stdbool.h>

#define CHECK(condition) ((condition) ? (void)0 : check_failed(__FILE__, __LINE__, #condition))

#define TEST(name)                                                                                 \
  static void name(void);                                                                          \
  __attribute__((constructor)) static void add_##name(void) { add_test(#name, name); }             \
  static void name(void)

// Long enough that a test which waits for it has gone wrong, and short enough to end it.
enum { PATIENT_MS = 20000, IMPATIENT_MS = 20 };

void add_test(const char *name, void (*test)(void));
_Noreturn void check_failed(const char *file, int line, const char *condition);

// Takes the next event, which must be there and of that kind.
struct offloadprof_event take_event(enum offloadprof_event_kind kind);
// The same, for an event that another thread is about to queue.
struct offloadprof_event await_event(enum offloadprof_event_kind kind);
bool queue_is_empty(void);

void *open_library(const char *path, int flags);
void *symbol_of(void *library, const char *name);
