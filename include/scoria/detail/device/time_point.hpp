#pragma once

#include <array>
#include <cstdint>

namespace scoria::detail {

inline constexpr std::uint32_t queue_limit = 8;

/// The moment at which a queue has finished a submission. Value 0 has always passed.
struct TimePoint {
  std::uint32_t queue = 0;
  std::uint64_t value = 0;
};

/// One value on each queue's timeline.
using TimePoints = std::array<std::uint64_t, queue_limit>;

}  // namespace scoria::detail
