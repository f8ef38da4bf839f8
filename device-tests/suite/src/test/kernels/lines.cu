// Kernels for exact line and branch coverage. LinesOnCpu has the same logic in Java, and finds
// each line here by the name in its comment.
__device__ __forceinline__ int clamped(int x) { // clamped
  if (x > 9)                                    // clamped test
    return 9;                                   // clamped high
  return x;                                     // clamped low
}

__device__ int first_factor(int x) { // factor
  for (int d = 2; d < x; d++) {      // factor loop
    if (x % d == 0)                  // factor test
      return d;                      // factor found
  }
  return x; // factor prime
}

__device__ __forceinline__ int always_early(int x) {
  if (x >= 0)
    return 1; // early
  return 2;   // never late
}

extern "C" __global__ void calls(int *out, int n) { // calls
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) // calls test
    return;   // calls return
  out[i] = clamped(i) + clamped(i % 20);
  out[i] += first_factor(i % 50) + always_early(i); // calls sum
}

extern "C" __global__ void loops(int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x, x = i % 12;
  while (true) {
    if (x > 9)
      break; // loops break
    x += 3;  // loops step
  }
  do {
    x--; // loops do
    if (x % 2)
      continue; // loops continue
    x -= 2;     // loops even
  } while (x > 0);
  if (i < n)
    out[i] = x;
}

extern "C" __global__ void conditions(int *out, int n) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n || n < 0) // or
    return;
  if (i % 2 == 0 && i % 3 == 0) // and
    out[i] = 1;                 // both
  else
    out[i] = 2; // not both
  switch (i % 4) {
  case 0:
    out[i] += 10; // case 0
    break;
  case 7:
    out[i] += 70; // never case 7
    break;
  default:
    out[i] += 30; // default
  }
}

__device__ void wait_for(volatile int *flag) {
  while (*flag == 0) {
  }
}

extern "C" __global__ void endless(int *out, int n) {
  out[1] = n; // before the wait
  wait_for(out);
  out[2] = n; // never after the wait
}
