#pragma once

#include <cstdint>

#include <scoria/detail/device/time_point.hpp>

namespace scoria::detail {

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
