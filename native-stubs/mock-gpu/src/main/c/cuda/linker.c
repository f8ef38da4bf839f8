// The driver's linker. It takes only PTX, and what it calls a cubin is the inputs' text joined.
#include "cuda.h"

enum { INPUT_PTX = 1 };

struct link {
  char *text;
  size_t length;
};

static int add(struct link *link, int type, const char *text, size_t size) {
  if (!link || !text)
    return INVALID_VALUE;
  if (type != INPUT_PTX)
    return NOT_SUPPORTED;
  size = strnlen(text, size);
  if (!(link->text = realloc(link->text, link->length + size + 1)))
    mock_abort("out of host memory");
  *(char *)mempcpy(link->text + link->length, text, size) = 0;
  link->length += size;
  return OK;
}

// These ignore their options.
CUDA_CALL(CONTEXT, cuLinkCreate_v2,
          (unsigned count, void *options, void *values, struct link **link),
          (count, options, values, link)) {
  return ANSWER(link, mock_zeroed(sizeof **link));
}

CUDA_CALL(CONTEXT, cuLinkAddData_v2, (struct link * link, int type, const char *text, size_t size),
          (link, type, text, size)) {
  return add(link, type, text, size);
}

CUDA_CALL(CONTEXT, cuLinkAddFile_v2, (struct link * link, int type, const char *path),
          (link, type, path)) {
  char *text = path ? mock_read_file(path, NULL) : NULL;
  int error = path && !text ? FILE_NOT_FOUND : add(link, type, text, SIZE_MAX / 2);
  free(text);
  return error;
}

CUDA_CALL(CONTEXT, cuLinkComplete, (struct link * link, char **cubin, size_t *size),
          (link, cubin, size)) {
  return link && link->text ? ANSWER(cubin, link->text) ?: ANSWER(size, link->length + 1)
                            : INVALID_VALUE;
}

CUDA_CALL(INIT, cuLinkDestroy, (struct link * link), (link)) {
  if (!link)
    return INVALID_HANDLE;
  free(link->text);
  free(link);
  return OK;
}
