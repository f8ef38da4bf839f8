// Shutdown hooks run side by side, and the application's may still launch kernels. JVMTI's VMDeath
// comes after the last of them, while Java threads can still run. A native exit() runs no hooks.
#include "monitor.h"
#include "queue.h"

#include <dlfcn.h>
#include <jvmti.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>

static void let_java_finish(void) {
  if (monitor_stopped())
    return;
  struct timespec deadline = monitor_deadline();
  queue_push((struct offloadprof_event){.kind = OFFLOADPROF_EXIT, .id = queue_new_id()});
  monitor_enter();
  while (monitor_wait_until(&deadline)) {
  }
  monitor_exit();
  monitor_stop();
}

static void JNICALL on_vm_death(jvmtiEnv *jvmti, JNIEnv *jni) {
  (void)jvmti;
  (void)jni;
  let_java_finish();
}

static JavaVM *running_vm(void) {
  // A program that embeds the JVM may have loaded it without making its symbols global.
  void *library = dlopen("libjvm.so", RTLD_LAZY | RTLD_NOLOAD);
  __typeof__(JNI_GetCreatedJavaVMs) *get_vms =
      dlsym(library ? library : RTLD_DEFAULT, "JNI_GetCreatedJavaVMs");
  JavaVM *vm;
  jsize count;
  return get_vms && get_vms(&vm, 1, &count) == JNI_OK && count > 0 ? vm : NULL;
}

// Runtime.halt stops all Java threads, and then has this thread call exit().
static bool is_halting(void) {
  char name[16] = "";
  prctl(PR_GET_NAME, name);
  return strcmp(name, "VM Thread") == 0;
}

static void on_native_exit(void) {
  if (!monitor_stopped() && monitor_started() && !is_halting() && running_vm())
    let_java_finish();
  monitor_stop();
}

void offloadprof_watch_exit(void) { atexit(on_native_exit); }

int offloadprof_request_exit_event(void) {
  JavaVM *vm = running_vm();
  jvmtiEnv *jvmti;
  if (!vm || (*vm)->GetEnv(vm, (void **)&jvmti, JVMTI_VERSION_1_2) != JNI_OK)
    return 0;
  jvmtiEventCallbacks callbacks = {.VMDeath = on_vm_death};
  return (*jvmti)->SetEventCallbacks(jvmti, &callbacks, sizeof callbacks) == JVMTI_ERROR_NONE &&
         (*jvmti)->SetEventNotificationMode(jvmti, JVMTI_ENABLE, JVMTI_EVENT_VM_DEATH, NULL) ==
             JVMTI_ERROR_NONE;
}
