#include "host_memory.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

// Both ways have the kernel do the reading, which reports a bad address instead of a signal. They
// use syscall() because sanitizers check the buffers that libc's wrappers are given.

static ssize_t read_directly(void *into, uintptr_t address, size_t size) {
  struct iovec local = {into, size}, remote = {(void *)address, size};
  return syscall(SYS_process_vm_readv, getpid(), &local, 1UL, &remote, 1UL, 0UL);
}

static size_t read_through_pipe(char *into, uintptr_t address, size_t size) {
  int ends[2];
  if (pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0)
    return 0;
  size_t done = 0;
  while (done < size) {
    // An aligned piece lies in one page, so it is readable as a whole or not at all.
    size_t piece = PIPE_BUF - (address + done) % PIPE_BUF;
    if (piece > size - done)
      piece = size - done;
    if (syscall(SYS_write, ends[1], address + done, piece) != (ssize_t)piece ||
        read(ends[0], into + done, piece) != (ssize_t)piece)
      break;
    done += piece;
  }
  close(ends[0]);
  close(ends[1]);
  return done;
}

size_t host_memory_read(void *into, uintptr_t address, size_t size) {
  ssize_t result = read_directly(into, address, size);
  size_t done = result > 0 ? (size_t)result : 0;
  // Some containers forbid the direct way, and it may stop short of the last readable page.
  if (done < size)
    done += read_through_pipe((char *)into + done, address + done, size - done);
  return done;
}
