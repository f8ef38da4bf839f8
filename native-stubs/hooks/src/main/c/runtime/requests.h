// What the hooks ask of Java while code is given counters. Each call waits for the reply. In a
// request's text, the first word is the name of its function here, and the arguments follow.
#pragma once

#include "blob.h"

#include <stdbool.h>

// Says that code without counters was loaded. Only the first call does anything.
void request_notice(void);

// The names of the image's kernels, each followed by a line break, if the image is to be rewritten;
// else NULL. `devices` lists the GPUs' architectures, as in "sm_80 sm_90".
struct blob *request_kernels(struct blob *image, const char *devices);

// What to load in place of the image, or NULL. `usage` has a line "NAME REGISTERS PTX_TARGET" for
// each kernel as the driver built it from the image.
struct blob *request_rewrite(struct blob *image, const char *devices, const char *usage);

// Says why the image stays as it is after all.
void request_refused(struct blob *image, const char *cause);

// Hands over what NVRTC made: PTX, a cubin and unoptimised PTX, each perhaps empty, and then the
// name and the text of each source.
void request_compiled(const struct blob *const *parts, size_t count);

// Hands over what the driver's linker made, and what to load in its place. That is NULL if no input
// was rewritten, which has been explained already.
void request_linked(const struct blob *cubin, const struct blob *replacement);

// Hands over a step in the life of a program of hiprtc's:
//   created    the name and the text of its source, and of each header
//   named      an expression that it is to instantiate
//   compiled   its code and hiprtc's own header, each perhaps empty, and then the options
//   destroyed  nothing
void request_hiprtc(const char *step, const void *program, const struct blob *const *parts,
                    size_t count);

// A build with counters to load in place of an ELF file, if hiprtc made that; else NULL.
struct blob *request_rebuild(struct blob *image);

// Says that HIP refused that build.
void request_not_loaded(struct blob *image);
