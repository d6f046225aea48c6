#pragma once

#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <vector>

#include <scoria/command/access.hpp>

namespace scoria {

class Commands;

struct CommandInfo {
  /// The kernel's name, or "copy", "fill" and so on.
  std::string_view name;
  std::span<const BufferAccess> accesses;
  std::span<const ImageAccess> images = {};
};

/// Hears what is recorded into a list, on the recording thread. It may record timestamps and labels there.
class Observer {
 public:
  virtual ~Observer() = default;

  /// Steps nest.
  virtual void begin_step(Commands& /*cmd*/, std::string_view /*name*/) {}
  virtual void end_step(Commands& /*cmd*/) noexcept {}
  /// After the command's barrier and before the command.
  virtual void begin_command(Commands& /*cmd*/, const CommandInfo& /*command*/) {}
  virtual void end_command(Commands& /*cmd*/) {}
};

namespace detail {

class DeviceObservers {
 public:
  static constexpr std::string_view slot_name = "observers";

  explicit DeviceObservers(DeviceState& /*device*/) {}

  void add(const std::shared_ptr<Observer>& observer) {
    const std::lock_guard lock(mutex_);
    std::erase_if(observers_, [](const auto& known) { return known.expired(); });
    observers_.push_back(observer);
  }

  [[nodiscard]] std::vector<std::shared_ptr<Observer>> living() const {
    const std::lock_guard lock(mutex_);
    std::vector<std::shared_ptr<Observer>> found;
    for (const auto& known : observers_) {
      if (auto observer = known.lock()) found.push_back(std::move(observer));
    }
    return found;
  }

 private:
  mutable std::mutex mutex_;
  std::vector<std::weak_ptr<Observer>> observers_;
};

}  // namespace detail

/// Has `observer` hear every list begun on `device` from now on, for as long as the caller keeps it alive.
inline void observe(const Device& device, const std::shared_ptr<Observer>& observer) {
  device.state().slot<detail::DeviceObservers>().add(observer);
}

}  // namespace scoria
