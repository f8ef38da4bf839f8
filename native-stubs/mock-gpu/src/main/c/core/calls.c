// Counts and logs calls, and injects faults into them.
#include "core.h"
#include <fcntl.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <unistd.h>

enum { MAX_FAULTS = 32, TALLY_SLOTS = 1024, THREAD_NAME_BYTES = 16 };

struct fault {
  int device; // the caller's current one; -1 for any
  char function[64], thread_prefix[THREAD_NAME_BYTES];
  uint64_t nth, seen; // nth is 0 for every call
  bool hangs;
  int error;
};

struct tally {
  const char *function;
  uint64_t total, by_device[MAX_DEVICES];
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t faults_replaced = PTHREAD_COND_INITIALIZER;
static pthread_once_t configured = PTHREAD_ONCE_INIT;
static struct fault faults[MAX_FAULTS];
static size_t fault_count;
static uint64_t fault_generation;
static int hanging_calls;
static struct tally tallies[TALLY_SLOTS];
static int log_file = -1;

static char *cut_at(char *text, char separator) {
  char *rest = strchr(text, separator);
  if (rest)
    *rest++ = 0;
  return rest;
}

static bool parse_positive(const char *text, uint64_t *number) {
  char *end;
  *number = strtoull(text, &end, 0);
  return !*end && *number;
}

static bool parse_fault(char *text, struct fault *fault) {
  char *action = cut_at(text, '='), *thread = cut_at(text, '/');
  char *device = cut_at(text, '#'), *nth = cut_at(text, '@');
  *fault = (struct fault){.device = device ? atoi(device) : -1};
  snprintf(fault->function, sizeof fault->function, "%s", text);
  snprintf(fault->thread_prefix, sizeof fault->thread_prefix, "%s", thread ? thread : "");
  if (!*text || !action || (nth && !parse_positive(nth, &fault->nth)))
    return false;
  fault->hangs = !strcmp(action, "hang");
  uint64_t error = 0;
  bool valid = fault->hangs || !strcmp(action, "fail") || parse_positive(action, &error);
  fault->error = (int)error;
  return valid;
}

static void replace_faults(const char *text) {
  LOCKED(&lock);
  char *copy = strdup(text), *rest;
  fault_count = 0;
  for (char *one = strtok_r(copy, ",", &rest); one; one = strtok_r(NULL, ",", &rest))
    if (fault_count == MAX_FAULTS || !parse_fault(one, &faults[fault_count++]))
      mock_abort("bad faults '%s'. Give up to %d of FUNCTION[@N][#DEVICE][/THREAD]=fail|hang|CODE",
                 text, MAX_FAULTS);
  free(copy);
  fault_generation++;
  pthread_cond_broadcast(&faults_replaced);
}

static void configure(void) {
  replace_faults(mock_setting("MOCK_GPU_FAULTS", ""));
  const char *path = mock_setting("MOCK_GPU_LOG", NULL);
  if (path && (log_file = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0644)) < 0)
    mock_abort("cannot write MOCK_GPU_LOG=%s: %m", path);
}

// The function's tally, or the empty slot where it belongs.
static struct tally *tally_of(const char *function) {
  size_t slot = 0;
  for (const char *c = function; *c; c++)
    slot = (slot * 31 + (unsigned char)*c) % TALLY_SLOTS;
  while (tallies[slot].function && strcmp(tallies[slot].function, function))
    slot = (slot + 1) % TALLY_SLOTS;
  return &tallies[slot];
}

static void hang(void) {
  hanging_calls++;
  for (uint64_t generation = fault_generation; generation == fault_generation;)
    pthread_cond_wait(&faults_replaced, &lock);
  hanging_calls--;
}

int mock_enter(const char *function, int device, int default_error) {
  pthread_once(&configured, configure);
  LOCKED(&lock);
  struct tally *tally = tally_of(function);
  tally->function = function;
  tally->total++;
  if (device >= 0)
    tally->by_device[device]++;

  char thread[THREAD_NAME_BYTES] = "";
  if (log_file >= 0 || fault_count)
    prctl(PR_GET_NAME, thread);
  if (log_file >= 0 && strcmp(function, "workgroup"))
    dprintf(log_file, "%s\t%d\t%ld\t%s\n", function, device, syscall(SYS_gettid), thread);

  struct fault *due = NULL;
  for (struct fault *fault = faults; fault < faults + fault_count; fault++)
    if ((!strcmp(fault->function, function) || !strcmp(fault->function, "*")) &&
        (fault->device < 0 || fault->device == device) &&
        !strncmp(thread, fault->thread_prefix, strlen(fault->thread_prefix)) &&
        (++fault->seen == fault->nth || !fault->nth))
      due = fault;
  if (!due)
    return 0;
  if (!due->hangs)
    return due->error ? due->error : default_error;
  hang();
  return 0;
}

void mock_gpu_inject(const char *text) {
  pthread_once(&configured, configure);
  replace_faults(text);
}

int mock_gpu_hanging_calls(void) {
  LOCKED(&lock);
  return hanging_calls;
}

uint64_t mock_gpu_calls(const char *function, int device) {
  LOCKED(&lock);
  struct tally *tally = tally_of(function);
  return device < 0 ? tally->total : device < MAX_DEVICES ? tally->by_device[device] : 0;
}
