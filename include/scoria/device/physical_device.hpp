#pragma once

#include <memory>
#include <utility>

#include <scoria/device/info_text.hpp>
#include <scoria/device/instance_state.hpp>
#include <scoria/device/read_info.hpp>

namespace scoria {

/// A GPU that an Instance can see. Cheap to copy; keeps the instance alive.
class PhysicalDevice {
 public:
  PhysicalDevice(std::shared_ptr<const detail::InstanceState> instance, VkPhysicalDevice handle)
      : instance_(std::move(instance)),
        handle_(handle),
        info_(std::make_shared<const DeviceInfo>(detail::read_info(*instance_, handle))) {}

  // Copies only, so that no PhysicalDevice is ever empty.
  PhysicalDevice(const PhysicalDevice&) = default;
  PhysicalDevice& operator=(const PhysicalDevice&) = default;

  [[nodiscard]] VkPhysicalDevice handle() const noexcept { return handle_; }
  [[nodiscard]] VkInstance instance_handle() const noexcept { return instance_->handle.get(); }
  [[nodiscard]] const DeviceInfo& info() const noexcept { return *info_; }
  [[nodiscard]] const detail::InstanceFunctions& functions() const noexcept { return *instance_->functions; }
  [[nodiscard]] const detail::InstanceState& instance_state() const noexcept { return *instance_; }

  /// As their DeviceInfo does.
  friend std::strong_ordering operator<=>(const PhysicalDevice& a, const PhysicalDevice& b) noexcept {
    return a.info() <=> b.info();
  }
  friend bool operator==(const PhysicalDevice& a, const PhysicalDevice& b) noexcept { return a.info() == b.info(); }

 private:
  std::shared_ptr<const detail::InstanceState> instance_;
  VkPhysicalDevice handle_;
  std::shared_ptr<const DeviceInfo> info_;
};

}  // namespace scoria
