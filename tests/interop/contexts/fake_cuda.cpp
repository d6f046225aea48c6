// Built as libcuda.so.1, under which name Scoria looks for the driver.

#include "fake_cuda.hpp"

#include <cstring>

#include <cuda_runtime_api.h>

using scoria::test::fake_cuda;

scoria::test::FakeCuda& scoria::test::fake_cuda() {
  static FakeCuda state;
  return state;
}

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
extern "C" {

int cuCtxGetCurrent(bool** context) {
  *context = fake_cuda().current;
  return 0;
}

int cuCtxSetCurrent(bool* context) {
  fake_cuda().current = context;
  return 0;
}

cudaError_t cudaSetDevice(int device) {
  fake_cuda().current = &fake_cuda().started.at(static_cast<std::size_t>(device));
  *fake_cuda().current = true;
  return cudaSuccess;
}

cudaError_t cudaFree(void* /*data*/) {
  if (fake_cuda().current == nullptr) cudaSetDevice(0);
  fake_cuda().freed_in = fake_cuda().current;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceCount(int* count) {
  *count = 2;
  return cudaSuccess;
}

cudaError_t cudaGetDeviceProperties(cudaDeviceProp* properties, int device) {
  if (device == 1) std::memcpy(&properties->uuid, fake_cuda().uuid.data(), sizeof properties->uuid);
  return cudaSuccess;
}

cudaError_t cudaGetLastError() { return cudaSuccess; }
const char* cudaGetErrorName(cudaError_t /*error*/) { return ""; }
const char* cudaGetErrorString(cudaError_t /*error*/) { return ""; }
}
// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
