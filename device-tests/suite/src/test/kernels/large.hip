// For a launch of so many workgroups that only a sample measures its waves. The second workgroup
// is not in the sample.
extern "C" __global__ void large(int *out, int n, int turns) {
  int t = threadIdx.x, i = blockIdx.x * blockDim.x + t;
  if (t % 4 == 0) { // a quarter of each wave
    out[i] += 1;
  }
  if (t < 128 + (n <= 256)) { // whole waves, and in a small launch one more lane
    out[i] += 2;
  }
  if (blockIdx.x == 1 && t < 5) { // outside the sample
    for (long turn = 0; turn < turns + t; turn++) {
      out[i] = out[i] * 3 + 1;
    }
  }
}
