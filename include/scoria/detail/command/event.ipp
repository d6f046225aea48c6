#pragma once

#include <chrono>
#include <utility>

#include <scoria/command/event.hpp>
#include <scoria/detail/command/staging.hpp>

namespace scoria {

SCORIA_DETAIL_INLINE Event::Event(const Device& device, detail::TimePoint point) : device_(device), point_(point) {}

SCORIA_DETAIL_INLINE Event& Event::operator=(Event other) noexcept {
  std::swap(device_, other.device_);
  std::swap(point_, other.point_);
  std::swap(delivery_, other.delivery_);
  return *this;
}

SCORIA_DETAIL_INLINE void Event::wait() const { static_cast<void>(wait_for(detail::Scheduler::no_timeout)); }

SCORIA_DETAIL_INLINE bool Event::wait_for(Timeout timeout) const {
  if (device_ && !device_->state().scheduler.wait(point_, timeout)) return false;
  if (delivery_) delivery_->run();
  return true;
}

SCORIA_DETAIL_INLINE bool Event::ready() const { return wait_for({}); }

SCORIA_DETAIL_INLINE SemaphorePoint Event::semaphore() const {
  if (!device_) return {};
  return {device_->state().scheduler.timeline(point_.queue).semaphore.get(), point_.value};
}

SCORIA_DETAIL_INLINE void Event::add_to(detail::TimePoints& waits, const Device& waiter) const {
  if (device_ && *device_ != waiter) {
    detail::fail(ErrorKind::invalid_argument, "submit: an event in `after` is of another Device. Wait for it first.");
  }
  if (waits[point_.queue] < point_.value) waits[point_.queue] = point_.value;
}

}  // namespace scoria
