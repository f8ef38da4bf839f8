// The kernels of the benchmark. Each reads random words from `in` and writes `out`; BenchKernel.java
// has their launch shapes.
#define KERNEL(name)                                                                               \
  extern "C" __global__ void name(const unsigned *__restrict__ in, float *__restrict__ out, int n)

#define X (int)(blockIdx.x * blockDim.x + threadIdx.x)
#define Y (int)(blockIdx.y * blockDim.y + threadIdx.y)
#define Z (int)(blockIdx.z * blockDim.z + threadIdx.z)

// The top bits of each word are those of 1.0f, so the input is also floats from 1 to 2.
#define FLOATS ((const float *)in)

extern "C" __global__ void fill(unsigned *words, int n) {
  unsigned x = X * 2654435761u;
  x = (x ^ x >> 15) * 2246822519u;
  x = (x ^ x >> 13) * 3266489917u;
  if (X < n)
    words[X] = 0x3f800000 | (x ^ x >> 16) >> 9;
}

KERNEL(collatz) {
  int i = X;
  if (i < n) {
    unsigned long value = i + 1;
    int steps = 0;
    while (value != 1) {
      if (value & 1)
        value = 3 * value + 1;
      else
        value /= 2;
      ++steps;
    }
    out[i] = steps;
  }
}

KERNEL(saxpy) {
  int i = X;
  if (i < n)
    out[i] = 2.f * FLOATS[i] + 1.f;
}

KERNEL(mandel) {
  if (X >= n || Y >= n)
    return;
  float re = X * (3.f / n) - 2.f, im = Y * (3.f / n) - 1.5f, x = 0, y = 0;
  int k = 0;
  while (k < 256 && x * x + y * y < 4.f) {
    float next = x * x - y * y + re;
    y = 2 * x * y + im;
    x = next;
    ++k;
  }
  out[Y * n + X] = k;
}

KERNEL(search) {
  int i = X;
  if (i >= n)
    return;
  unsigned key = i * 2654435761u % n;
  int low = 0, high = n;
  while (low < high) {
    int middle = (low + high) >> 1;
    if ((in[middle] & 1) + middle < key)
      low = middle + 1;
    else
      high = middle;
  }
  out[i] = low;
}

KERNEL(matmul) {
  constexpr int TILE = 16;
  __shared__ float a[TILE][TILE], b[TILE][TILE];
  int column = threadIdx.x, row = threadIdx.y;
  float sum = 0;
  for (int start = 0; start < n; start += TILE) {
    a[row][column] = Y < n && start + column < n ? FLOATS[Y * n + start + column] : 0;
    b[row][column] = X < n && start + row < n ? FLOATS[(n + start + row) * n + X] : 0;
    __syncthreads();
    for (int k = 0; k < TILE; k++)
      sum += a[row][k] * b[k][column];
    __syncthreads();
  }
  if (X < n && Y < n)
    out[Y * n + X] = sum;
}

KERNEL(stencil) {
  if (X >= n || Y >= n || Z >= n)
    return;
  int i = (Z * n + Y) * n + X;
  if (X == 0 || Y == 0 || Z == 0 || X == n - 1 || Y == n - 1 || Z == n - 1) {
    out[i] = FLOATS[i];
    return;
  }
  out[i] = FLOATS[i - 1] + FLOATS[i + 1] + FLOATS[i - n] + FLOATS[i + n] + FLOATS[i - n * n] +
           FLOATS[i + n * n] - 6 * FLOATS[i];
}

KERNEL(reduce) {
  __shared__ float sums[256];
  unsigned t = threadIdx.x;
  sums[t] = X < n ? FLOATS[X] : 0;
  __syncthreads();
  for (unsigned half = blockDim.x / 2; half > 0; half /= 2) {
    if (t < half)
      sums[t] += sums[t + half];
    __syncthreads();
  }
  if (t == 0)
    out[blockIdx.x] = sums[0];
}

KERNEL(histogram) {
  constexpr int BINS = 256, PER_THREAD = 64;
  __shared__ unsigned bins[BINS];
  for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x)
    bins[bin] = 0;
  __syncthreads();
  for (int i = X; i < n * PER_THREAD; i += gridDim.x * blockDim.x)
    atomicAdd(&bins[in[i] % BINS], 1u);
  __syncthreads();
  for (int bin = threadIdx.x; bin < BINS; bin += blockDim.x)
    out[blockIdx.x * BINS + bin] = bins[bin];
}

// A banded matrix in ELLPACK-R form, with 1 to 32 entries in a row.
KERNEL(spmv) {
  int row = X;
  if (row >= n)
    return;
  int entries = 1 + in[row] % 32;
  float sum = 0;
  for (int k = 0; k < entries; k++) {
    int column = row + in[(1 + k) * n + row] % 1024;
    sum += FLOATS[(33 + k) * n + row] * FLOATS[column];
  }
  out[row] = sum;
}

struct Vector {
  float x, y, z;
};

static __device__ float dot(Vector a, Vector b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static __device__ Vector along(Vector from, Vector direction, float distance) {
  return {from.x + direction.x * distance, from.y + direction.y * distance,
          from.z + direction.z * distance};
}

static __device__ Vector centre(const float *scene, int sphere) {
  return {scene[3 * sphere] * 12 - 18, scene[3 * sphere + 1] * 12 - 18, scene[3 * sphere + 2] * 6};
}

// The nearest of the unit spheres that the ray hits, or -1.
static __device__ int trace(const float *scene, Vector origin, Vector direction, float &distance) {
  int nearest = -1;
  distance = 1e30f;
  for (int sphere = 0; sphere < 48; sphere++) {
    Vector offset = along(centre(scene, sphere), origin, -1);
    float closest = dot(offset, direction);
    float inside = closest * closest - dot(offset, offset) + 1;
    if (inside > 0) {
      float hit = closest - __builtin_sqrtf(inside);
      if (hit > 1e-2f && hit < distance) {
        distance = hit;
        nearest = sphere;
      }
    }
  }
  return nearest;
}

KERNEL(raytrace) {
  if (X >= n || Y >= n)
    return;
  Vector origin = {0, 0, 0}, light = {0.6f, 0.64f, -0.48f};
  Vector direction = {X * (1.4f / n) - 0.7f, Y * (1.4f / n) - 0.7f, 1};
  direction = along(origin, direction, 1 / __builtin_sqrtf(dot(direction, direction)));
  float colour = 0, weight = 1;
  for (int bounce = 0; bounce < 4; bounce++) {
    float distance;
    int sphere = trace(FLOATS, origin, direction, distance);
    if (sphere < 0) {
      colour += weight * 0.2f;
      break;
    }
    origin = along(origin, direction, distance);
    Vector normal = along(origin, centre(FLOATS, sphere), -1);
    if (dot(normal, light) > 0 && trace(FLOATS, origin, light, distance) < 0)
      colour += weight * dot(normal, light);
    direction = along(direction, normal, -2 * dot(direction, normal));
    weight *= 0.5f;
  }
  out[Y * n + X] = colour;
}

KERNEL(nbody) {
  int i = X;
  if (i >= n)
    return;
  const Vector *bodies = (const Vector *)in;
  Vector force = {0, 0, 0};
  for (int other = 0; other < 1024; other++) {
    Vector offset = along(bodies[other], bodies[i], -1);
    float square = dot(offset, offset) + 1e-3f;
    force = along(force, offset, 1 / (square * __builtin_sqrtf(square)));
  }
  out[i] = dot(force, force);
}

// A bitonic sort of each workgroup's keys.
KERNEL(sort) {
  __shared__ float keys[256];
  unsigned t = threadIdx.x;
  keys[t] = X < n ? FLOATS[X] : 2;
  __syncthreads();
  for (unsigned run = 2; run <= blockDim.x; run *= 2) {
    for (unsigned gap = run / 2; gap > 0; gap /= 2) {
      unsigned partner = t ^ gap;
      if (partner > t && (keys[t] > keys[partner]) == ((t & run) == 0)) {
        float key = keys[t];
        keys[t] = keys[partner];
        keys[partner] = key;
      }
      __syncthreads();
    }
  }
  if (X < n)
    out[X] = keys[t];
}
