extern "C" __global__ void count() {}
