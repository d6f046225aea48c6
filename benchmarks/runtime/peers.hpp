#pragma once

#include <cstdint>

#include "harness/cuda.hpp"

namespace bench::peers {

/// The twin of shaders/saxpy.comp, on memory of the GPU.
void saxpy(float a, const float* x, float* y, std::uint32_t n, cuda::Stream stream);

}  // namespace bench::peers
