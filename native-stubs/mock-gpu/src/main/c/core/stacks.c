// The stacks of lanes, and the switch between them. swapcontext would make a system call each time.
#include "lanes.h"
#include <sys/mman.h>

enum {
  STACK_BYTES = 512 << 10,
  // For one more function, whose variables a GPU limits to about this.
  RESERVE_BYTES = 160 << 10,
  PAGE = 4096,
  CACHE_LINE = 64,
  SAVED_REGISTERS = 6,
};

// Each device has a thread, which keeps its stacks for the next launch.
static _Thread_local struct list stacks;

__attribute__((naked)) void mock_switch_stack(void **save, void *stack_pointer) {
  __asm__("push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15;"
          "mov %rsp, (%rdi); mov %rsi, %rsp;"
          "pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp; ret");
}

static char *new_stack(void) {
  char *stack = mmap(NULL, STACK_BYTES, PROT_READ | PROT_WRITE,
                     MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_STACK, -1, 0);
  if (stack == MAP_FAILED || mprotect(stack, PAGE, PROT_NONE))
    mock_abort("cannot make a stack for a lane: %m");
  return stack;
}

void mock_prepare_stack(struct lane *lane, uint32_t number, void (*body)(void)) {
  while (stacks.count <= number)
    mock_list_add(&stacks, new_stack());
  lane->stack = stacks.items[number];
  // With their tops at one offset, all the stacks would compete for a few lines of the cache.
  void **top = (void **)(lane->stack + STACK_BYTES - number * 7 % 512 * CACHE_LINE);
  *--top = NULL; // where `body` would return to
  *--top = body;
  lane->stack_pointer = memset(top - SAVED_REGISTERS, 0, SAVED_REGISTERS * sizeof *top);
}

bool mock_is_on_stack(const struct lane *lane, uint64_t address) {
  return address - (uint64_t)lane->stack < STACK_BYTES;
}

bool mock_stack_is_low(const struct lane *lane) {
  return (char *)__builtin_frame_address(0) < lane->stack + RESERVE_BYTES;
}

void mock_free_stacks(void) {
  FOR_EACH(char, stack, stacks)
    munmap(stack, STACK_BYTES);
  stacks.count = 0;
}
