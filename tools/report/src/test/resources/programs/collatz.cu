// How many steps each number takes to reach 1. Neighbours differ a lot, so waves diverge.
extern "C" __global__ void collatz(unsigned *steps, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned long long x = i + 1;
  unsigned count = 0;
  for (; x != 1; count++) {
    if (x % 2 == 1) {
      x = 3 * x + 1;
    } else {
      x /= 2;
    }
    if (count > 10000) {
      steps[i] = ~0u; /* "<b>never</b>" & so on */
    }
  }
  for (;;) {
    if (x++ > i % 4)
      break;
  }
  steps[i] = count;
}
