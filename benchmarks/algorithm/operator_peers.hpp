// CUB's transform, and its scans, reductions and selections beyond plain sums, between arrays on the host.
#pragma once

#include <cstddef>
#include <cstdint>

#include "harness/result.hpp"

namespace bench::peers {

/// x -> scale * x + shift.
struct alignas(8) Affine {
  float scale;
  float shift;
};

/// Times `y += a * x`. `output` receives the result of one such step.
Measurement axpy(float a, const float* x, const float* y, float* output, std::size_t count);

/// The faster of keys in memory and keys that are computed.
Measurement inclusive_sum_of_rows(const float* input, float* output, std::size_t count, std::size_t row);

Measurement inclusive_composition(const Affine* input, Affine* output, std::size_t count);

Measurement arg_max(const float* input, std::uint32_t& position, std::size_t count);

Measurement sum_of_rows(const float* input, float* sums, std::size_t rows, std::size_t row);

/// `run_keys` and `sums` have room for `count`.
Measurement sum_by_key(const std::uint32_t* keys, const float* values, std::uint32_t* run_keys, float* sums,
                       std::uint32_t& runs, std::size_t count);

Measurement unique(const std::uint32_t* keys, std::uint32_t* run_keys, std::uint32_t& runs, std::size_t count);

}  // namespace bench::peers
