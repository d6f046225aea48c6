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

/// What orders the uses of a buffer or an image across queues. Guarded by the device's submission lock.
struct Resource {
  TimePoint last_write;
  TimePoints last_reads{};

  /// Raises `waits` to what must finish before the resource is read, or written.
  void add_waits(bool writes, TimePoints& waits) const noexcept {
    const auto raise = [&](std::uint32_t queue, std::uint64_t value) {
      if (waits[queue] < value) waits[queue] = value;
    };
    raise(last_write.queue, last_write.value);
    for (std::uint32_t queue = 0; writes && queue < queue_limit; ++queue) raise(queue, last_reads[queue]);
  }

  void note_use(bool writes, TimePoint point) noexcept {
    if (writes) {
      last_write = point;
      last_reads = {};
    } else {
      last_reads[point.queue] = point.value;
    }
  }
};

struct ResourceUse {
  Resource* resource = nullptr;
  bool writes = false;
};

}  // namespace scoria::detail
