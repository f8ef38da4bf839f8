// Compiles for a GPU, and with -DON_CPU to a program that runs the same threads one by one.
#ifdef ON_CPU
#define __global__
#define __device__
static struct { unsigned x; } threadIdx;
#endif

#define INSIDE(i, n) ((i) >= 0 && (i) < (n))

template <class T> __device__ T saturate(T x, T limit) {
  if (x > limit)
    return limit;
  return x < 0 ? 0 : x;
}

static __device__ inline int unused(int x) { return x + 1; }

static __device__ int weight(int i) {
  switch (i % 5) {
  case 0:
    return 1;
  case 1:
  case 2:
    i *= 2;
    break;
  case 7:
    return -1;
  }
  return i;
}

extern "C" __global__ void blur(float *out, int n) {
  int i = threadIdx.x;
  if (i >= n)
    return;
  float sum = 0;
  for (int k = -2; k <= 2; k++) {
    if (INSIDE(i + k, n) && (k != 0 || i > 10))
      sum += saturate(weight(i + k), 40);
  }
#if 0
  sum = 0;
#endif
  out[i] = sizeof(float) == 4 ? saturate(sum, 100.0f) : 0;
}

extern "C" __global__ void neverLaunched(float *out) { out[0] = threadIdx.x ? 1 : 2; }

#ifdef ON_CPU
__attribute__((no_profile_instrument_function)) int main() {
  float out[64];
  for (threadIdx.x = 0; threadIdx.x < 64; threadIdx.x++)
    blur(out, 50);
}
#endif
