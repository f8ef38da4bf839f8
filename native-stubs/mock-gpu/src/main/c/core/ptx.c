// Loads and runs PTX, by asking the simulator.
#include "simulator.h"

// The simulator has checked that the conversion is a single one, for this kind of value.
static void print(struct channel *channel, bool is_text) {
  char *conversion = mock_receive_bytes(channel);
  char *text = is_text ? mock_receive_bytes(channel) : NULL;
  union {
    uint64_t whole;
    double real;
  } number = {is_text ? 0 : mock_receive(channel)};
  if (is_text)
    printf(conversion, text);
  else if (strchr("eEfFgGaA", conversion[strlen(conversion) - 1]))
    printf(conversion, number.real);
  else
    printf(conversion, number.whole);
  fflush(stdout); // A JVM never would.
  free(text);
  free(conversion);
}

// Does what a kernel asks for, and returns the outcome of the request.
static int await_outcome(struct channel *channel, const struct launch *launch) {
  for (;;) {
    enum answer answer = mock_receive(channel);
    if (answer == PRINT_NUMBER || answer == PRINT_TEXT) {
      print(channel, answer == PRINT_TEXT);
    } else if (answer == ALLOCATE) {
      struct program *owner = launch->program;
      mock_send(channel, mock_allocate(owner->device, MEMORY_HEAP, owner, mock_receive(channel)));
    } else if (answer == FREE) {
      mock_free(mock_receive(channel), MEMORY_HEAP);
    } else {
      int error = answer == DONE ? mock_receive(channel) : OK;
      char *message = mock_receive_bytes(channel);
      if (answer == COMPLAIN)
        fprintf(stderr, "%s\n", message);
      else if (error && launch)
        mock_say("kernel %s %s", launch->kernel->name, message);
      else if (error)
        mock_say("the image %s", message);
      free(message);
      if (answer == DONE)
        return error;
    }
  }
}

int mock_extract_ptx(const char *fat_binary, size_t size, const struct device *device, char **ptx) {
  struct channel *channel = mock_channel(NULL);
  LOCKED(&channel->lock);
  mock_send(channel, EXTRACT);
  mock_send_bytes(channel, fat_binary, size);
  mock_send_bytes(channel, device->target, strlen(device->target));
  int error = await_outcome(channel, NULL);
  *ptx = error ? NULL : mock_receive_bytes(channel);
  return error;
}

static struct kernel *receive_kernel(struct channel *channel) {
  char *name = mock_receive_bytes(channel);
  uint64_t count = mock_receive(channel);
  struct kernel *kernel = mock_zeroed(sizeof *kernel + count * sizeof(struct parameter));
  struct parameter *parameters = (struct parameter *)(kernel + 1);
  *kernel = (struct kernel){.name = name, .parameter_count = count, .parameters = parameters};
  for (size_t i = 0; i < count; i++) {
    parameters[i].size = mock_receive(channel);
    parameters[i].alignment = mock_receive(channel);
  }
  return kernel;
}

int mock_load_ptx(struct program *program, const char *text, size_t size) {
  struct channel *channel = mock_channel(NULL);
  LOCKED(&channel->lock);
  mock_send(channel, LOAD);
  mock_send_bytes(channel, text, size);
  int error = await_outcome(channel, NULL);
  if (error)
    return error;
  program->size = mock_receive(channel);
  program->base = mock_allocate(program->device, MEMORY_CODE, program, program->size);
  for (uint64_t left = mock_receive(channel); left; left--) {
    struct symbol variable = {.name = mock_receive_bytes(channel), .is_exported = true};
    variable.address = program->base + mock_receive(channel);
    variable.size = mock_receive(channel);
    mock_add_symbol(program, variable);
  }
  for (uint64_t left = mock_receive(channel); left; left--) {
    struct kernel *kernel = receive_kernel(channel);
    mock_add_symbol(program, (struct symbol){.name = (char *)kernel->name,
                                             .is_kernel = true,
                                             .is_exported = true,
                                             .ptx_kernel = kernel});
  }
  mock_sort_symbols(program);
  mock_send(channel, program->base);
  return await_outcome(channel, NULL) ?: program->base ? OK : OUT_OF_MEMORY;
}

void mock_unload_ptx(const struct program *program) {
  struct channel *channel = mock_channel(NULL);
  LOCKED(&channel->lock);
  mock_send(channel, UNLOAD);
  mock_send(channel, program->base);
  await_outcome(channel, NULL);
}

int mock_run_ptx(const struct launch *launch) {
  const struct device *device = launch->program->device;
  const struct geometry *geometry = &launch->geometry;
  const struct kernel *kernel = launch->kernel;
  struct channel *channel = mock_channel(device);
  mock_send(channel, LAUNCH);
  mock_send(channel, launch->program->base);
  mock_send_bytes(channel, kernel->name, strlen(kernel->name));
  for (int i = 0; i < 6; i++)
    mock_send(channel, i < 3 ? geometry->grid[i] : geometry->block[i - 3]);
  mock_send(channel, geometry->shared_bytes);
  mock_send(channel, kernel->parameter_count);
  for (size_t i = 0; i < kernel->parameter_count; i++)
    mock_send_bytes(channel, launch->arguments[i], kernel->parameters[i].size);
  int error = await_outcome(channel, launch);
  uint64_t left = (uint64_t)geometry->grid[0] * geometry->grid[1] * geometry->grid[2];
  while (!error && left-- && !(error = mock_enter("workgroup", device->ordinal, ILLEGAL_ADDRESS))) {
    mock_send(channel, RUN_WORKGROUP);
    error = await_outcome(channel, launch);
  }
  return error;
}
