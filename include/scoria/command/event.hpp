#pragma once

#include <chrono>
#include <optional>

#include <scoria/device/device.hpp>

namespace scoria {

/// The end of a submission. Cheap to copy. Dropping it does not wait.
class Event {
 public:
  /// One that has already happened.
  Event() = default;
  Event(const Device& device, detail::TimePoint point) : device_(device), point_(point) {}

  void wait() const {
    if (device_) device_->state().scheduler.wait(point_);
  }
  /// False if the time ran out first.
  [[nodiscard]] bool wait_for(std::chrono::nanoseconds timeout) const {
    return !device_ || device_->state().scheduler.wait(point_, timeout);
  }
  [[nodiscard]] bool ready() const { return wait_for({}); }

  /// The timeline semaphore and value that a host's own submission can wait on; null for a default Event.
  [[nodiscard]] SemaphorePoint semaphore() const {
    if (!device_) return {};
    return {device_->state().scheduler.timeline(point_.queue).semaphore.get(), point_.value};
  }

 private:
  friend class Queue;

  void add_to(detail::TimePoints& waits, const Device& waiter) const {
    if (device_ && *device_ != waiter) {
      detail::fail(ErrorKind::invalid_argument, "submit: an event in `after` is of another Device. Wait for it first.");
    }
    if (waits[point_.queue] < point_.value) waits[point_.queue] = point_.value;
  }

  std::optional<Device> device_;
  detail::TimePoint point_;
};

}  // namespace scoria
