// A program of named checks. Its arguments are the check's name and the paths of images.
#pragma once
#include "../../main/c/core/mock_gpu.h"
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static int failures;
static char **images;

#define EXPECT(actual, expected) expect(#actual, (long)(actual), (long)(expected), __LINE__)
#define OK(call) EXPECT(call, 0)

static inline void expect(const char *what, long actual, long expected, int line) {
  if (actual != expected) {
    fprintf(stderr, "line %d: %s is %ld, not %ld\n", line, what, actual, expected);
    failures++;
  }
}

#define CHECK(name)                                                                                \
  static void name(void);                                                                          \
  __attribute__((constructor)) static void name##_offer(int count, char **arguments) {             \
    if (count > 1 && !strcmp(arguments[1], #name))                                                 \
      chosen = name;                                                                               \
  }                                                                                                \
  static void name(void)

static void (*chosen)(void);

int main(int, char **arguments) {
  if (!chosen)
    return fputs("no such check\n", stderr), 2;
  images = arguments + 2;
  chosen();
  return failures != 0;
}

static inline void on_another_thread(void *(*body)(void *)) {
  pthread_t thread;
  pthread_create(&thread, NULL, body, NULL);
  pthread_join(thread, NULL);
}

static inline char *read_image(const char *path) {
  enum { LIMIT = 1 << 20 };
  char *bytes = calloc(1, LIMIT);
  FILE *file = fopen(path, "rb");
  EXPECT(fread(bytes, 1, LIMIT, file) < LIMIT, 1);
  fclose(file);
  return bytes;
}

// The CPU's own count of what the kernel collatz adds to `total`.
static inline uint64_t collatz_steps(int n) {
  uint64_t steps = 0;
  for (int start = 1; start <= n; start++)
    for (uint64_t value = start; value != 1; value = value % 2 ? 3 * value + 1 : value / 2)
      steps++;
  return steps;
}
