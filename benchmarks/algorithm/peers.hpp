// CUB's scan, reduction and selection, from arrays on the host to arrays on the host.
#pragma once

#include <cstddef>
#include <cstdint>

#include "harness/result.hpp"

namespace bench::peers {

Measurement exclusive_sum(const std::uint32_t* input, std::uint32_t* output, std::size_t count);

Measurement sum(const float* input, float& result, std::size_t count);

Measurement select_flagged(const std::uint32_t* input, const std::uint32_t* flags, std::uint32_t* output,
                           std::uint32_t& kept, std::size_t count);

}  // namespace bench::peers
