// Control flow that a rewriter of PTX can get wrong. Each kernel has the parameters of those in the
// benchmark, and gives the same result and takes the same paths in every run.
#include <cassert>
#include <cstdio>

#define KERNEL(name) extern "C" __global__ void name(const unsigned *in, float *out, int n)
#define X (int)(blockIdx.x * blockDim.x + threadIdx.x)
#define APART __device__ __noinline__

APART int fibonacci(int k) { return k < 2 ? k : fibonacci(k - 1) + fibonacci(k - 2); }

KERNEL(recursion) {
  int sum = 0;
  for (unsigned round = 0; round < in[X] % 3; round++)
    sum += fibonacci((in[X] >> (4 * round)) % 7);
  out[X] = sum;
}

APART int halve(int x) { return x / 2; }
APART int climb(int x) {
  while (x % 5)
    x++;
  return x;
}
APART int leave_if_odd(int x) {
  if (x & 1)
    asm volatile("exit;");
  return x + 1;
}
__device__ int (*operations[3])(int) = {halve, climb, leave_if_odd};

KERNEL(pointers) {
  int x = in[X] % 1000;
  for (int round = 0; round < 4; round++) {
    x = operations[(in[X] >> (3 * round)) % 3](x);
    out[X] = x;
  }
}

APART int pass_on(int x) { return x % 3 ? leave_if_odd(x / 3) : x + 7; }

KERNEL(exits) {
  unsigned x = in[X] % 5000;
  for (unsigned outer = 0; outer < in[X] % 5; outer++) {
    for (unsigned inner = 0; inner < x % 11; inner++) {
      out[X] += 1;
      if ((x + inner) % 97 == 0)
        asm volatile("exit;");
    }
    x = pass_on(x);
  }
  asm volatile("{\n.reg .pred odd;\nsetp.eq.u32 odd, %0, 1;\n@odd exit;\n}" ::"r"(x & 1));
  out[X] += x;
}

KERNEL(jump_table) {
  int sum = 0;
  for (unsigned round = 0; round <= in[X] % 6; round++) {
    asm volatile("{\n"
                 "table: .branchtargets zero, one, done, one;\n"
                 "brx.idx %1, table;\n"
                 "zero:\n"
                 "add.s32 %0, %0, 100;\n"
                 "one:\n"
                 "add.s32 %0, %0, 1;\n"
                 "done:\n"
                 "}"
                 : "+r"(sum)
                 : "r"((in[X] >> (2 * round)) & 3));
  }
  out[X] = sum;
}

// Each use repeats the labels' names, in braces of its own.
static __device__ __forceinline__ unsigned trailing_ones(unsigned x) {
  unsigned count;
  asm volatile("{\n.reg .pred even;\n.reg .b32 rest, bit;\n"
               "mov.u32 %0, 0;\n"
               "mov.u32 rest, %1;\n"
               "again:\n"
               "and.b32 bit, rest, 1;\n"
               "setp.eq.u32 even, bit, 0;\n"
               "@even bra done;\n"
               "{\n"
               "shr.u32 rest, rest, 1;\n"
               "bra done;\n"
               "done:\n"
               "}\n"
               "add.u32 %0, %0, 1;\n"
               "bra again;\n"
               "done:\n"
               "}"
               : "=r"(count)
               : "r"(x));
  return count;
}

KERNEL(labels) {
  unsigned sum = trailing_ones(in[X]);
  for (unsigned shift = 1; shift < in[X] % 7; shift++)
    sum += trailing_ones(in[X] >> shift);
  out[X] = sum;
}

KERNEL(two_entries) {
  unsigned x = in[X] % 200, steps = 0;
  if (x & 1)
    goto second;
first:
  out[X] += steps++;
  if (x < 3)
    return;
  x -= 3;
second:
  out[X] *= 1.5f;
  if (x % 7 != 2 && steps < 40)
    goto first;
}

// Threads that have returned must not hold up those at the barrier.
KERNEL(early_returns) {
  __shared__ unsigned sums[256];
  unsigned t = threadIdx.x;
  sums[t] = in[X] % 100;
  __syncthreads();
  if (t >= 90)
    return;
  __syncthreads();
  for (unsigned width = 64; width > 0; width /= 2) {
    if (t >= width)
      return;
    sums[t] += t + width < 90 ? sums[t + width] : 0;
    __syncthreads();
  }
  out[blockIdx.x] = sums[0];
}

KERNEL(shuffles) {
  unsigned members = __ballot_sync(__activemask(), in[X] & 1), x = in[X] % 64;
  if (in[X] & 1) {
    for (int round = 0; round < 3; round++) {
      if (x & 2)
        out[X] += x;
      x += __shfl_sync(members, x, __ffs(members) - 1);
    }
  }
  out[X] += x;
}

// More edges in one loop than get a register.
KERNEL(many_branches) {
  unsigned x = in[X];
  for (unsigned round = 0; round < in[X] % 9; round++) {
#pragma unroll
    for (int bit = 0; bit < 20; bit++) {
      if (x >> bit & 1)
        atomicAdd(&out[X], bit);
    }
    x = x * 1664525 + 1013904223;
  }
}

KERNEL(never_traps) {
  for (unsigned i = 0; i < in[X] % 4; i++) {
    if (in[X + i] == 0)
      __trap();
    if (in[X + i] == 1)
      printf("%d", i);
    assert(in[X + i] != 2);
    out[X] += i;
  }
}

KERNEL(polls) {
  volatile unsigned *flag = (volatile unsigned *)&out[X];
  while (*flag < in[X] % 13) {
    for (unsigned i = 0; i < *flag % 4; i++)
      out[n + X] += i;
    *flag += 1;
  }
}

// Large arguments take the math library's slow paths, which loop and call.
KERNEL(math) {
  float x = __uint_as_float(in[X]);
  double big = x * (in[X] & 1 ? 1e12 : 1.0);
  out[X] = sinf(x * (in[X] & 2 ? 1e6f : 1.f)) + (float)pow(cos(big) + 2, (double)x) + x / (x + 3);
}

// Products that the assembler could fuse with sums in other blocks.
KERNEL(rounding) {
  float x = __uint_as_float(in[X]), y = __uint_as_float(in[X + 1]), product = x * y, sum = y;
  if (in[X] & 1)
    sum = product - x;
  else if (in[X] & 2)
    out[n + X] = product + y;
  for (unsigned i = 0; i < in[X] % 5; i++) {
    sum += product;
    product = sum * x;
  }
  out[X] = sum - product;
}

KERNEL(shared_in_braces) {
  unsigned seen;
  asm volatile("{\n.shared .b32 words[256];\n.reg .b32 at;\n"
               "mov.u32 at, words;\n"
               "mad.lo.u32 at, %1, 4, at;\n"
               "st.shared.b32 [at], %2;\n"
               "ld.shared.b32 %0, [at];\n"
               "}"
               : "=r"(seen)
               : "r"(threadIdx.x), "r"(in[X]));
  if (seen & 4)
    out[X] = seen % 1000;
}
