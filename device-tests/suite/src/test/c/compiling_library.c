// A library that is linked with NVRTC and calls it directly, as JCuda's JNI library does. Under
// another name, it also stands for one of NVIDIA's own.
#include <stdlib.h>

int nvrtcCreateProgram(void **, const char *, const char *, int, const char **, const char **);
int nvrtcCompileProgram(void *, int, const char **);
int nvrtcGetPTXSize(void *, size_t *);
int nvrtcGetPTX(void *, char *);
int cuModuleLoadData(void **, const void *);

int compile_and_load(const char *source) {
  void *program, *module;
  size_t size;
  char *ptx;
  return nvrtcCreateProgram(&program, source, "from_jni.cu", 0, NULL, NULL)
             ?: nvrtcCompileProgram(program, 0, NULL)
             ?: nvrtcGetPTXSize(program, &size)
             ?: nvrtcGetPTX(program, ptx = malloc(size))
             ?: cuModuleLoadData(&module, ptx);
}
