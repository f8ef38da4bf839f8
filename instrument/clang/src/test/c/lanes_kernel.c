// One of each shape that the runtime and the rewriting tell apart. SimulatedWaveTest counts the
// same in Java.
typedef unsigned long u64;

extern u64 counters[16], uniforms[16];
void __llvm_profile_instrument_gpu(u64 *counter, u64 *uniform, u64 step)
    __attribute__((convergent));
int __llvm_profile_sampling_gpu(unsigned bits);
void __assert_fail(void);

#define COUNT(index, step) __llvm_profile_instrument_gpu(&counters[index], &uniforms[index], step)

static __attribute__((noinline)) void maybe_end(int lane) {
  if (lane == 9)
    __assert_fail();
}

// Each level has tallies of its own.
static __attribute__((noinline)) void recurse(int depth, int n) {
  for (int i = 0; i < n; i++) {
    COUNT(10, 1);
    if (depth && i == 1)
      recurse(depth - 1, n);
  }
}

static __attribute__((noinline)) void odd_loops(int lane, int n) {
  int i = 0;
  if (lane & 1)
    goto second_entry;
  do {
    COUNT(11, 1);
  second_entry:
    COUNT(12, 1);
  } while (++i < n / 30);
  // The bounds are small constants, but the variable wraps.
#pragma nounroll
  for (unsigned char wraps = 9; wraps != 8; wraps++) {
    switch ((wraps + lane) % 64) {
    case 0:
      continue;
    case 1:
      if (lane == 2)
        return;
      break;
    case 2:
      COUNT(13, 1);
    }
    COUNT(14, 1);
  }
}

void kernel(int lane, int n) {
  COUNT(0, 1);
  COUNT(1, lane % 3 == 0);
  COUNT(2 + lane % 2, 1);
  COUNT(4, (u64)(lane % 4) << 40);
  if (__llvm_profile_sampling_gpu(2))
    COUNT(5, 1);
  // Longer than a tally can count, and the lanes leave one by one.
  for (int i = 0; i < n + lane % 5; i++) {
    COUNT(6, 1);
    if (i % 64 == 0)
      COUNT(7, 1);
  }
  recurse(lane % 2, n / 30);
  odd_loops(lane, n);
  if (lane == 31)
    return;
  maybe_end(lane);
  for (int i = 0; i < n / 30; i++) {
    // Short, so that only the outer loop tests for overflow.
#pragma nounroll
    for (int j = 0; j < 30; j++)
      COUNT(8, j != lane);
  }
  COUNT(9, 1);
}
