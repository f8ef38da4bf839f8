namespace blas {
template <typename T> __device__ T twice(T value) { return value + value; }
} // namespace blas

static __device__ int negated(int value) { return -value; }

extern "C" __global__ void below(int *out, int n, int limit) {
  int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n)
    return;
  if (i < limit)
    out[i] = blas::twice(i); // LCOV_EXCL_LINE, which does not hide it from a test.
  else
    out[i] = negated(i);
}

extern "C" __global__ void idle(int *out) { out[0] = blas::twice(1.0f); }
