#pragma once

#include <chrono>
#include <memory>
#include <optional>

#include <scoria/command/staging.hpp>
#include <scoria/device/device.hpp>

namespace scoria {
namespace detail {
template <class Owner>
class Transfers;
}

/// The end of a submission. Cheap to copy. Dropping it does not wait.
class Event {
 public:
  /// One that has already happened.
  Event() = default;
  Event(const Device& device, detail::TimePoint point) : device_(device), point_(point) {}

  Event(const Event&) = default;
  Event& operator=(Event other) noexcept {
    std::swap(device_, other.device_);
    std::swap(point_, other.point_);
    std::swap(delivery_, other.delivery_);
    return *this;
  }

  void wait() const { static_cast<void>(wait_for(detail::Scheduler::forever)); }
  /// False if the time ran out first.
  [[nodiscard]] bool wait_for(std::chrono::nanoseconds timeout) const {
    if (device_ && !device_->state().scheduler.wait(point_, timeout)) return false;
    if (delivery_) delivery_->run();
    return true;
  }
  [[nodiscard]] bool ready() const { return wait_for({}); }

  /// The timeline semaphore and value that a host's own submission can wait on; null for a default Event.
  [[nodiscard]] SemaphorePoint semaphore() const {
    if (!device_) return {};
    return {device_->state().scheduler.timeline(point_.queue).semaphore.get(), point_.value};
  }

 private:
  friend class Queue;
  template <class Owner>
  friend class detail::Transfers;

  void add_to(detail::TimePoints& waits, const Device& waiter) const {
    if (device_ && *device_ != waiter) {
      detail::fail(ErrorKind::invalid_argument, "submit: an event in `after` is of another Device. Wait for it first.");
    }
    if (waits[point_.queue] < point_.value) waits[point_.queue] = point_.value;
  }

  std::optional<Device> device_;
  detail::TimePoint point_;
  std::shared_ptr<detail::Delivery> delivery_;
};

}  // namespace scoria
