// Tells, without copying it, whether an image is worth Java's attention, and copies it if so.
// Knows ELF files, PTX and CUDA fat binaries; understanding them is left to Java.
#pragma once

#include "blob.h"

#include <stdint.h>

enum image_verdict { IMAGE_UNREADABLE, IMAGE_PLAIN, IMAGE_COMPRESSED, IMAGE_INSTRUMENTED };

struct image {
  enum image_verdict verdict;
  struct blob *copy; // if its verdict asks for one and memory allows; the caller releases it
};

// For an image whose length only its headers tell.
struct image image_from_pointer(const void *address);
struct image image_from_elf(uintptr_t address, size_t size);
struct image image_from_file(const char *path);

// A copy of the image at the address or, without one, in the file, whatever its verdict.
struct image image_copy(const void *address, const char *path);
