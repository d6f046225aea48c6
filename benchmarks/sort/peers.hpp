// CUB's sorts. Each takes a batch of equally long inputs, end to end on the host, and leaves them sorted there.
#pragma once

#include <cstddef>
#include <cstdint>

#include "harness/result.hpp"

namespace bench::peers {

/// For std::uint32_t, std::uint64_t and float.
template <class Key>
Measurement sort_keys(Key* keys, std::size_t count, std::size_t batch);

/// For std::uint32_t and std::uint64_t.
template <class Key>
Measurement sort_pairs(Key* keys, std::uint32_t* values, std::size_t count, std::size_t batch);

/// One input, cut by `segments + 1` offsets.
Measurement sort_segments(std::uint32_t* keys, std::size_t count, const std::uint32_t* offsets, std::size_t segments);

}  // namespace bench::peers
