// The devices, each with a thread that runs its launches in order.
#include "core.h"
#include <stdio.h>

static pthread_once_t configured = PTHREAD_ONCE_INIT;
static struct device devices[2][MAX_DEVICES];
static int device_counts[2];

static void describe(struct device *device, const char *target) {
  snprintf(device->target, sizeof device->target, "%s", target);
  snprintf(device->processor, sizeof device->processor, "%.*s", (int)strcspn(target, ":"), target);
  snprintf(device->name, sizeof device->name, "Mock %s (simulated, no GPU)", device->processor);
  device->pci_bus = 3 + device->ordinal;
  device->wave_size = strncmp(target, "gfx9", 4) ? 32 : 64;
  pthread_mutex_init(&device->lock, NULL);
  pthread_cond_init(&device->changed, NULL);
}

static void add_devices(enum platform platform, const char *setting, const char *fallback,
                        const char *prefix) {
  const char *value = mock_setting(setting, fallback);
  if (!strcmp(value, "none"))
    return;
  char *copy = strdup(value), *rest;
  for (char *target = strtok_r(copy, ",", &rest); target; target = strtok_r(NULL, ",", &rest)) {
    int ordinal = device_counts[platform]++;
    if (ordinal == MAX_DEVICES || strncmp(target, prefix, strlen(prefix)))
      mock_abort("bad %s=%s. Give 'none', or up to %d targets such as %s, with commas between",
                 setting, value, MAX_DEVICES, fallback);
    devices[platform][ordinal].platform = platform;
    devices[platform][ordinal].ordinal = ordinal;
    describe(&devices[platform][ordinal], target);
  }
  free(copy);
}

static void configure(void) {
  add_devices(PLATFORM_HIP, "MOCK_GPU_HIP_DEVICES", "gfx1100", "gfx");
  add_devices(PLATFORM_CUDA, "MOCK_GPU_CUDA_DEVICES", "sm_90", "sm_");
}

int mock_device_count(enum platform platform) {
  pthread_once(&configured, configure);
  return device_counts[platform];
}

struct device *mock_device(enum platform platform, int ordinal) {
  return ordinal >= 0 && ordinal < mock_device_count(platform) ? &devices[platform][ordinal] : NULL;
}

static struct launch *next_launch(struct device *device) {
  LOCKED(&device->lock);
  while (!device->queue.count)
    pthread_cond_wait(&device->changed, &device->lock);
  return device->queue.items[0];
}

static void *run_launches(void *argument) {
  struct device *device = argument;
  for (;;) {
    struct launch *launch = next_launch(device);
    int fault = device->fault ? OK : mock_launch_run(launch);
    LOCKED(&device->lock);
    // A GPU would have run that kernel, so the next ones should not suffer for it.
    if (fault == NOT_SUPPORTED && launch->is_unsupported)
      *launch->is_unsupported = true;
    else if (fault)
      device->fault = fault;
    mock_list_remove(&device->queue, launch);
    free(launch);
    device->completed++;
    pthread_cond_broadcast(&device->changed);
  }
}

uint64_t mock_device_submit(struct device *device, struct launch *launch) {
  LOCKED(&device->lock);
  if (!device->has_thread)
    mock_start_thread("mock-device", run_launches, device);
  device->has_thread = true;
  mock_list_add(&device->queue, launch);
  pthread_cond_broadcast(&device->changed);
  return launch->program->last_ticket = ++device->submitted;
}

int mock_device_await(struct device *device, uint64_t ticket) {
  LOCKED(&device->lock);
  while (device->completed < ticket)
    pthread_cond_wait(&device->changed, &device->lock);
  return device->fault;
}

int mock_device_drain(struct device *device) {
  return mock_device_await(device, device->submitted);
}

void mock_gpu_fault_device(int ordinal) {
  for (enum platform platform = PLATFORM_HIP; platform <= PLATFORM_CUDA; platform++)
    if (mock_device(platform, ordinal))
      mock_device(platform, ordinal)->fault = ILLEGAL_ADDRESS;
}
