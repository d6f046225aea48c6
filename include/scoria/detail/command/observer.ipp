#pragma once

#include <memory>
#include <mutex>
#include <string_view>
#include <utility>

#include <scoria/command/observer.hpp>
#include <scoria/detail/core/vector.hpp>
#include <scoria/detail/device/state.hpp>

namespace scoria {

namespace detail {

inline void check_observer(const std::shared_ptr<Observer>& observer) {
  if (!observer) fail(ErrorKind::invalid_argument, "observe: the observer is null, or was moved from.");
}

class DeviceObservers {
 public:
  static constexpr std::string_view slot_name = "observers";

  explicit DeviceObservers(DeviceState& /*device*/) {}

  void add(const std::shared_ptr<Observer>& observer) {
    const std::lock_guard lock(mutex_);
    observers_.erase_if([](const auto& known) { return known.expired(); });
    observers_.push_back(observer);
  }

  [[nodiscard]] Vector<std::shared_ptr<Observer>> living() const {
    const std::lock_guard lock(mutex_);
    Vector<std::shared_ptr<Observer>> found;
    for (const auto& known : observers_) {
      if (auto observer = known.lock()) found.push_back(std::move(observer));
    }
    return found;
  }

 private:
  mutable std::mutex mutex_;
  Vector<std::weak_ptr<Observer>> observers_;
};

}  // namespace detail

SCORIA_DETAIL_INLINE void observe(const Device& device, const std::shared_ptr<Observer>& observer) {
  detail::check_observer(observer);
  device.state().slot<detail::DeviceObservers>().add(observer);
}

}  // namespace scoria
