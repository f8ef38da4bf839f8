// Tells Java what NVRTC compiles, so that the code has line numbers and the report its sources.
// The application gets what it asked for, with line information added.
#pragma once

#include <stddef.h>

typedef int nvrtc_result;
typedef void *nvrtc_program;

// The own functions of one copy of NVRTC.
struct nvrtc {
  void *library;
  nvrtc_result (*create)(nvrtc_program *program, const char *source, const char *name,
                         int header_count, const char *const *headers, const char *const *names);
  nvrtc_result (*compile)(nvrtc_program program, int count, const char *const *options);
  nvrtc_result (*destroy)(nvrtc_program *program);
  struct nvrtc_output {
    nvrtc_result (*get_size)(nvrtc_program program, size_t *size);
    nvrtc_result (*get)(nvrtc_program program, char *into);
  } ptx, cubin; // no cubin before CUDA 11.1
};

// These wrap NVRTC's functions.
nvrtc_result nvrtc_programs_create(const struct nvrtc *nvrtc, const void *caller,
                                   nvrtc_program *program, const char *source, const char *name,
                                   int header_count, const char *const *headers,
                                   const char *const *names);
nvrtc_result nvrtc_programs_compile(const struct nvrtc *nvrtc, nvrtc_program program, int count,
                                    const char *const *options);
nvrtc_result nvrtc_programs_destroy(const struct nvrtc *nvrtc, nvrtc_program *program);
