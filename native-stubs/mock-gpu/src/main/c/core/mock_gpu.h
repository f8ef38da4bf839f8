// What a test can ask of the mock GPU. docs/mock.md describes each call.
#pragma once
#include <stddef.h>
#include <stdint.h>

// Replaces the injected faults, and lets calls that hang go on. "" removes them all.
void mock_gpu_inject(const char *faults);
// How many calls hang at this moment.
int mock_gpu_hanging_calls(void);
// How often a function was called with this device current; -1 stands for any device.
uint64_t mock_gpu_calls(const char *function, int device);
uint64_t mock_gpu_live_allocations(void);
uint64_t mock_gpu_loaded_code_objects(void);
// These bypass the runtimes. They return 0, or -1 if the range is not live device memory.
int mock_gpu_read(uint64_t address, void *into, size_t size);
int mock_gpu_write(uint64_t address, const void *from, size_t size);
// From now on the HIP and CUDA devices of this ordinal fail all work, as after a kernel's fault.
void mock_gpu_fault_device(int ordinal);
