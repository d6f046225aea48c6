// Thrust's gather and search, CUB's merge and histogram, and cuRAND, from arrays on the host to arrays on the host.
#pragma once

#include <cstddef>
#include <cstdint>

#include "harness/result.hpp"

namespace bench::peers {

Measurement gather(const std::uint32_t* input, const std::uint32_t* indices, std::uint32_t* output, std::size_t count);

/// Of `count` values among `count` sorted ones.
Measurement lower_bound(const std::uint32_t* sorted, const std::uint32_t* values, std::uint32_t* positions,
                        std::size_t count);

/// Of the two halves of `input`.
Measurement merge_halves(const std::uint32_t* input, std::uint32_t* output, std::size_t count);

Measurement histogram(const float* input, std::size_t count, double low, double high, std::uint32_t* counts,
                      std::size_t bins);
Measurement histogram(const std::uint8_t* input, std::size_t count, double low, double high, std::uint32_t* counts,
                      std::size_t bins);

/// Uniform or standard normal numbers from Philox. `count` is even.
Measurement random(float* output, std::size_t count, bool normal);

}  // namespace bench::peers
