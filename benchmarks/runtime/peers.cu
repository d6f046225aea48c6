#include "runtime/peers.hpp"

namespace bench::peers {
namespace {

__global__ void saxpy_kernel(float a, const float* __restrict__ x, float* __restrict__ y, std::uint32_t n) {
  const std::uint32_t i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) y[i] += a * x[i];
}

}  // namespace

void saxpy(float a, const float* x, float* y, std::uint32_t n, cuda::Stream stream) {
  saxpy_kernel<<<(n + 255) / 256, 256, 0, stream>>>(a, x, y, n);
  cuda::check(cudaGetLastError());
}

}  // namespace bench::peers
