#include "core.h"
#include <dlfcn.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>

static void say(const char *format, va_list arguments) {
  char text[1024];
  vsnprintf(text, sizeof text, format, arguments);
  fprintf(stderr, "mock GPU: %s\n", text);
}

void mock_say(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say(format, arguments);
  va_end(arguments);
}

void mock_abort(const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  say(format, arguments);
  va_end(arguments);
  abort();
}

void *mock_zeroed(size_t size) {
  void *memory = calloc(1, size ? size : 1);
  if (!memory)
    mock_abort("out of host memory");
  return memory;
}

const char *mock_setting(const char *name, const char *fallback) {
  const char *value = getenv(name);
  return value && *value ? value : fallback;
}

void mock_start_thread(const char *name, void *(*body)(void *), void *argument) {
  pthread_t thread;
  if (pthread_create(&thread, NULL, body, argument))
    mock_abort("cannot start the thread %s", name);
  pthread_setname_np(thread, name);
  pthread_detach(thread);
}

char *mock_read_file(const char *path, size_t *size) {
  FILE *file = fopen(path, "rbe");
  if (!file)
    return NULL;
  struct stat status;
  char *bytes = NULL;
  if (!fstat(fileno(file), &status) && S_ISREG(status.st_mode)) {
    enum { ROOM_FOR_ANY_MAGIC = 64 };
    bytes = mock_zeroed(status.st_size + ROOM_FOR_ANY_MAGIC);
    size_t read = fread(bytes, 1, status.st_size, file);
    if (size)
      *size = read;
  }
  fclose(file);
  return bytes;
}

void mock_list_add(struct list *list, void *item) {
  if (list->count == list->capacity) {
    list->capacity = 2 * list->capacity + 8;
    list->items = realloc(list->items, list->capacity * sizeof *list->items);
    if (!list->items)
      mock_abort("out of host memory");
  }
  list->items[list->count++] = item;
}

static size_t index_in(const struct list *list, const void *item) {
  size_t i = 0;
  while (i < list->count && list->items[i] != item)
    i++;
  return i;
}

bool mock_list_has(const struct list *list, const void *item) {
  return index_in(list, item) < list->count;
}

bool mock_list_remove(struct list *list, const void *item) {
  size_t i = index_in(list, item);
  if (i == list->count)
    return false;
  list->count--;
  memmove(list->items + i, list->items + i + 1, (list->count - i) * sizeof *list->items);
  return true;
}

void mock_path_in_folder(char *path, size_t size, const char *name) {
  static const char in_this_library;
  Dl_info core;
  dladdr(&in_this_library, &core);
  snprintf(path, size, "%.*s%s", (int)(basename(core.dli_fname) - core.dli_fname), core.dli_fname,
           name);
}
