// What the dynamic linker has loaded, and a way to change where its symbols lead.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// A handle on the loaded library whose file name starts with the prefix, or NULL. Loads nothing.
void *linker_open_loaded(const char *prefix);

// The path of the library or program that holds the address, or NULL. Valid while that is loaded.
const char *linker_path_of(const void *address);

// Calls back with the path of each library, other than this one, that exports the symbol.
void linker_each_exporter(const char *symbol, void (*callback)(const char *path));

// Whether this thread is inside dlopen or dlclose, running a constructor or a destructor.
bool linker_is_our_caller(void);

// Calls back with a handle on each loaded library whose file name starts with the prefix. The
// callback returns whether it keeps the handle, which keeps the library loaded.
void linker_each_loaded(const char *prefix, bool (*callback)(void *library));

// A number that grows whenever a library is loaded.
unsigned long long linker_load_count(void);

struct redirection {
  const char *name;
  void *hook;
  void **original; // receives the library's own function, or NULL if it has none
};

// Makes the library's functions lead to the hooks: for dlsym and for libraries bound from now on,
// and in libraries that are bound to them already. What is bound to another definition, such as a
// preloaded tool's, is left alone. Call it once per library.
bool linker_redirect(void *library, const struct redirection *redirections, size_t count);
