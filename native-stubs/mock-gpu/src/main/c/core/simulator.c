#include "simulator.h"
#include <endian.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

// The simulator finds device memory at descriptor 3, and then two pipes for each channel.
enum { FIRST_DESCRIPTOR = 3, MAX_DESCRIPTORS = 1 + 2 * (MAX_DEVICES + 1) };

static pthread_once_t started = PTHREAD_ONCE_INIT;
static struct channel channels[MAX_DEVICES + 1];
static char script[PATH_MAX];

// Out of the range that the child's descriptors go to, so that moving one overwrites no other.
static int high_copy(int descriptor) {
  int copy = fcntl(descriptor, F_DUPFD_CLOEXEC, FIRST_DESCRIPTOR + MAX_DESCRIPTORS);
  if (copy < 0)
    mock_abort("cannot start the PTX simulator: %m");
  return copy;
}

static void open_channel(struct channel *channel, int childs[2]) {
  int requests[2], answers[2];
  if (pipe2(requests, O_CLOEXEC) || pipe2(answers, O_CLOEXEC))
    mock_abort("cannot start the PTX simulator: %m");
  *channel =
      (struct channel){fdopen(requests[1], "w"), fdopen(answers[0], "r"), PTHREAD_MUTEX_INITIALIZER};
  childs[0] = high_copy(requests[0]);
  childs[1] = high_copy(answers[1]);
  close(requests[0]);
  close(answers[1]);
}

// The child gets none of the application's environment, which may name an agent, and none of its
// files. In a session of its own it survives a Ctrl-C, and can serve the last dump.
static void spawn(char *const arguments[], const int descriptors[], int count) {
  long most_open = sysconf(_SC_OPEN_MAX);
  if (vfork())
    return;
  setsid();
  for (int i = 0; i < count; i++)
    dup2(descriptors[i], FIRST_DESCRIPTOR + i);
  int nothing = open("/dev/null", O_RDWR);
  for (int standard = 0; standard < FIRST_DESCRIPTOR; standard++)
    dup2(nothing, standard);
  enum { CLOSE_RANGE = 436 }; // Older headers lack it, and kernels before 5.9.
  if (syscall(CLOSE_RANGE, FIRST_DESCRIPTOR + count, ~0U, 0))
    for (int other = FIRST_DESCRIPTOR + count; other < most_open; other++)
      close(other);
  execve(arguments[0], arguments, (char *[]){NULL});
  _exit(127);
}

static void start(void) {
  mock_path_in_folder(script, sizeof script, "simulator");
  struct memory_file memory = mock_memory_file();
  int channel_count = 1 + mock_device_count(PLATFORM_CUDA);
  int descriptors[MAX_DESCRIPTORS] = {high_copy(memory.descriptor)};
  for (int i = 0; i < channel_count; i++)
    open_channel(&channels[i], &descriptors[1 + 2 * i]);
  char numbers[3][24];
  sprintf(numbers[0], "%d", channel_count);
  sprintf(numbers[1], "%lu", memory.device_address);
  sprintf(numbers[2], "%lu", memory.host_address);
  spawn((char *[]){script, numbers[0], numbers[1], numbers[2], NULL}, descriptors,
        1 + 2 * channel_count);
  for (int i = 0; i < 1 + 2 * channel_count; i++)
    close(descriptors[i]);
}

struct channel *mock_channel(const struct device *device) {
  pthread_once(&started, start);
  return &channels[device ? 1 + device->ordinal : 0];
}

void mock_send(struct channel *channel, uint64_t number) {
  number = htobe64(number);
  fwrite(&number, sizeof number, 1, channel->out);
}

void mock_send_bytes(struct channel *channel, const void *bytes, size_t size) {
  mock_send(channel, size);
  fwrite(bytes, 1, size, channel->out);
}

static void receive(struct channel *channel, void *into, size_t size) {
  if (fflush(channel->out) || fread(into, 1, size, channel->in) < size)
    mock_abort("the PTX simulator has ended. If the Java or the jars that %s names have moved, "
               "unpack the mock again",
               script);
}

uint64_t mock_receive(struct channel *channel) {
  uint64_t number;
  receive(channel, &number, sizeof number);
  return be64toh(number);
}

char *mock_receive_bytes(struct channel *channel) {
  size_t size = mock_receive(channel);
  char *bytes = mock_zeroed(size + 1);
  receive(channel, bytes, size);
  return bytes;
}
