// The native methods of JniBridge.java, through which Java 17 to 21 call C. They share no state
// with the hooks. There is no JNI_OnLoad, since the JVM would also find it through every JNI
// library that links this one.
#include <dlfcn.h>
#include <jni.h>
#include <stdint.h>

#define METHOD(name) JNICALL Java_dev_offloadprof_nativelib_JniBridge_##name

enum { MOST_ARGUMENTS = 11, MOST_HANDLES = 1024 }; // as in Bridge.java and Native.java

// In Linux's 64-bit ABIs, each integer or pointer takes one register or stack slot, and a callee
// ignores those that it does not declare. So one type serves every function.
typedef jlong any_function(jlong, jlong, jlong, jlong, jlong, jlong, jlong, jlong, jlong, jlong,
                           jlong);

JNIEXPORT jlong METHOD(call)(JNIEnv *jni, jobject self, jlong function, jlongArray arguments) {
  (void)self;
  jlong a[MOST_ARGUMENTS] = {0};
  jsize count = (*jni)->GetArrayLength(jni, arguments);
  (*jni)->GetLongArrayRegion(jni, arguments, 0, count < MOST_ARGUMENTS ? count : MOST_ARGUMENTS, a);
  return ((any_function *)function)(a[0], a[1], a[2], a[3], a[4], a[5], a[6], a[7], a[8], a[9],
                                    a[10]);
}

JNIEXPORT jlong METHOD(findInLibc)(JNIEnv *jni, jobject self, jstring name) {
  (void)self;
  const char *text = (*jni)->GetStringUTFChars(jni, name, NULL);
  if (!text)
    return 0; // An OutOfMemoryError is on its way.
  void *function = dlsym(RTLD_DEFAULT, text);
  (*jni)->ReleaseStringUTFChars(jni, name, text);
  return (jlong)function;
}

JNIEXPORT jobject METHOD(view)(JNIEnv *jni, jobject self, jlong address, jint size) {
  (void)self;
  return (*jni)->NewDirectByteBuffer(jni, (void *)address, size);
}

static int collect_handle(uint64_t handle, uint64_t *list) {
  if (list[0] < MOST_HANDLES)
    list[++list[0]] = handle;
  return 0;
}

JNIEXPORT jlong METHOD(handleCollector)(JNIEnv *jni, jobject self) {
  (void)jni;
  (void)self;
  return (jlong)collect_handle;
}
