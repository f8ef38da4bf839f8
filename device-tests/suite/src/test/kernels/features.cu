// What users' kernels use besides plain arithmetic. FeaturesTest says what each should give.
#include <cassert>
#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cstdio>
#include <cub/block/block_radix_sort.cuh>
#include <cuda_fp16.h>

#define KERNEL(name) extern "C" __global__ void name(const int *in, int *out)
#define T (int)threadIdx.x
namespace cg = cooperative_groups;

KERNEL(sums_in_groups) {
  cg::thread_block block = cg::this_thread_block();
  int in_eight = cg::reduce(cg::tiled_partition<8>(block), T, cg::plus<int>());
  int in_sixty_four = cg::reduce(cg::tiled_partition<64>(block), T, cg::plus<int>());
  out[T] = 100000 * in_eight + in_sixty_four;
}

KERNEL(sorts) {
  using Sort = cub::BlockRadixSort<int, 128, 1>;
  __shared__ Sort::TempStorage room;
  int key[] = {in[T]};
  Sort(room).Sort(key);
  out[T] = key[0];
}

KERNEL(counts_at_a_barrier) {
  if (T >= 100)
    return;
  out[T] = __syncthreads_count(T % 3 == 0);
}

// The two sides meet in shuffles that are different instructions.
KERNEL(shuffles_across_a_branch) {
  if (T & 1)
    out[T] = 1000 + __shfl_xor_sync(~0u, 3 * T, 1);
  else
    out[T] = __shfl_xor_sync(~0u, 5 * T, 1);
}

KERNEL(takes_a_lock) {
  __shared__ int lock;
  __shared__ volatile int total;
  lock = total = 0;
  __syncthreads();
  while (atomicCAS(&lock, 0, 1)) {}
  total = total + T;
  __threadfence_block();
  atomicExch(&lock, 0);
  __syncthreads();
  out[T] = total;
}

KERNEL(waits_for_a_later_wave) {
  __shared__ volatile int message;
  message = 0;
  __syncthreads();
  if (T == 127)
    message = 42;
  while (!message) {}
  out[T] = message;
}

KERNEL(hands_over_by_name) {
  __shared__ int box[32];
  if (T < 32) {
    asm volatile("bar.sync 1, 64;" ::: "memory");
    out[T] = box[T];
  } else if (T >= 96) {
    box[T - 96] = T;
    asm volatile("bar.arrive 1, 64;" ::: "memory");
  }
}

struct Shape {
  __device__ virtual int area(int size) const { return size; }
};
struct Square : Shape {
  __device__ int area(int size) const override { return size * size; }
};

KERNEL(allocates) {
  Shape *shape = T % 2 ? new Square : new Shape;
  out[T] = shape->area(T);
  free(shape);
}

__constant__ int4 corners[2] = {{1, 2, 3, 4}, {50, 60, 70, 80}};

KERNEL(uses_vectors_and_halves) {
  int4 corner = corners[T % 2];
  __half2 product = __hfma2(__floats2half2_rn(T, 0.5f), __floats2half2_rn(2, T), __float2half2_rn(1));
  out[T] = corner.x + corner.w + (int)(2 * (__low2float(product) + __high2float(product)));
}

KERNEL(does_math) {
  float x = 0.37f * T + 0.1f;
  float values[] = {expf(x), logf(x), sinf(1000 * x), powf(x, 1.5f), tanhf(x), (float)atan2(1.0, (double)x), (float)exp(-(double)x), __expf(-x / 9)};
  out[T] = __float_as_int(values[T % 8]);
}

KERNEL(prints) {
  if (T == 70)
    printf("%d|%-5s|%.3f|%lld|%c|%#x|%*d|%g%%\n", -T, "ab", 2.0625, 1LL << 40, 'z', 255, 4, 7, 1e-7);
}

KERNEL(asserts) { assert(T != 33); }

KERNEL(overruns) { out[1 << 20] = 1; }

KERNEL(never_meets) {
  if (T < 32)
    asm volatile("bar.sync 1;"); // waits for the others
  else
    __syncthreads();
}

KERNEL(may_read_a_texture) {
  if (in)
    out[T] = tex1Dfetch<int>(in[0], T); // reads a texture
}
