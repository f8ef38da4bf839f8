// The host's side of the queue through which ROCm's device library does printf and assert.
#include "lanes.h"

enum { SERVICE_PRINTF = 2, PACKET_WORDS = 8 };

// A message may take several packets. A lane's first word in each is this.
union descriptor {
  uint64_t bits;
  struct {
    uint64_t begins : 1, ends : 1, reserved : 3, length : 3, message : 56;
  };
};

struct message {
  uint64_t *words;
  size_t count;
};

// The first six members are the device library's. A wave holds one packet at a time.
struct hostcalls {
  struct header {
    uint64_t next, lanes;
    uint32_t service, is_waiting;
  } *headers;
  uint64_t (*payloads)[MAX_WAVE_LANES][PACKET_WORDS];
  uint64_t *doorbell;
  uint64_t free_stack, ready_stack, index_mask;

  uint64_t signal[8];
  struct header all_headers[MAX_WAVES];
  struct list messages;
};

struct hostcalls *mock_hostcalls_create(void) {
  struct hostcalls *calls = mock_zeroed(sizeof *calls);
  calls->headers = calls->all_headers;
  if (!(calls->payloads = malloc(MAX_WAVES * sizeof *calls->payloads)))
    mock_abort("out of host memory");
  calls->doorbell = calls->signal;
  calls->index_mask = MAX_WAVES - 1;
  // The bits above the index keep a link from being 0, which ends a stack.
  for (uint64_t index = 0; index < MAX_WAVES; index++) {
    calls->headers[index].next = calls->free_stack;
    calls->free_stack = MAX_WAVES + index;
  }
  return calls;
}

static void free_message(struct message *message) {
  free(message->words);
  free(message);
}

void mock_hostcalls_free(struct hostcalls *calls) {
  FOR_EACH(struct message, message, calls->messages)
    free_message(message);
  free(calls->messages.items);
  free(calls->payloads);
  free(calls);
}

static void serve_printf(struct hostcalls *calls, uint64_t words[PACKET_WORDS]) {
  union descriptor descriptor = {words[0]};
  if (descriptor.begins) {
    struct message *begun = mock_zeroed(sizeof *begun);
    mock_list_add(&calls->messages, begun);
    descriptor.message = (uint64_t)begun;
    descriptor.begins = false;
  }
  struct message *message = (struct message *)(uint64_t)descriptor.message;
  if (!mock_list_has(&calls->messages, message))
    mock_fail_lane(LAUNCH_FAILURE, "went on with a printf that it had not begun");
  size_t count = message->count + descriptor.length;
  if (!(message->words = realloc(message->words, (count + 1) * sizeof *words)))
    mock_abort("out of host memory");
  memcpy(message->words + message->count, words + 1, descriptor.length * sizeof *words);
  message->count = count;
  words[0] = descriptor.bits;
  if (descriptor.ends) {
    // The first word chooses the stream.
    words[0] = count ? mock_print_packed(message->words[0] & 1, message->words + 1, count - 1) : 0;
    mock_list_remove(&calls->messages, message);
    free_message(message);
  }
}

void mock_hostcalls_serve(struct hostcalls *calls) {
  while (calls->ready_stack) {
    uint64_t index = calls->ready_stack & calls->index_mask;
    struct header *header = &calls->headers[index];
    calls->ready_stack = header->next;
    if (header->service != SERVICE_PRINTF)
      mock_fail_lane(NOT_SUPPORTED, "asks for service %u of the host, which the mock lacks",
                     header->service);
    FOR_EACH_BIT(lane, header->lanes)
      serve_printf(calls, calls->payloads[index][lane]);
    header->is_waiting = false;
  }
}
