#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include <scoria/core/timeout.hpp>
#include <scoria/detail/core/linkage.hpp>
#include <scoria/detail/device/time_point.hpp>
#include <scoria/device/device.hpp>
#include <scoria/device/semaphore_point.hpp>

namespace scoria {
namespace detail {
class Delivery;
}

/// The end of a submission. Cheap to copy. Dropping it does not wait.
class Event {
 public:
  /// One that has already happened.
  Event() = default;
  Event(const Device& device, detail::TimePoint point);

  Event(const Event&) = default;
  Event& operator=(Event other) noexcept;

  void wait() const;
  /// False if the time ran out first.
  [[nodiscard]] bool wait_for(Timeout timeout) const;
  [[nodiscard]] bool ready() const;

  /// The timeline semaphore and value that a host's own submission can wait on; null for a default Event.
  [[nodiscard]] SemaphorePoint semaphore() const;

 private:
  friend class Queue;

  void add_to(detail::TimePoints& waits, const Device& waiter) const;

  std::optional<Device> device_;
  detail::TimePoint point_;
  std::shared_ptr<detail::Delivery> delivery_;
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/command/event.ipp>
#endif
