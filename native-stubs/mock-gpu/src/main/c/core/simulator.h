// The connection to the JVM that reads and runs PTX. Simulator.java is its other end.
#pragma once
#include "core.h"
#include <stdio.h>

enum request { EXTRACT, LOAD, UNLOAD, LAUNCH, RUN_WORKGROUP };
enum answer { DONE, PRINT_NUMBER, PRINT_TEXT, COMPLAIN, ALLOCATE, FREE };

// Each device has one, which only its own thread uses. One more serves the application's threads,
// so that they can load code while a kernel runs.
struct channel {
  FILE *out, *in;
  pthread_mutex_t lock;
};

// Starts the simulator at the first call. Without a device, gives the application's channel.
struct channel *mock_channel(const struct device *device);
void mock_send(struct channel *channel, uint64_t number);
void mock_send_bytes(struct channel *channel, const void *bytes, size_t size);
uint64_t mock_receive(struct channel *channel);
// The bytes and a NUL, to be freed.
char *mock_receive_bytes(struct channel *channel);
