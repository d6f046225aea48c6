#pragma once

#include <compare>
#include <memory>

#include <scoria/detail/core/functions.hpp>
#include <scoria/detail/core/linkage.hpp>
#include <scoria/device/info_text.hpp>

namespace scoria {

namespace detail {
struct InstanceState;
}

/// A GPU that an Instance can see. Cheap to copy; keeps the instance alive.
class PhysicalDevice {
 public:
  PhysicalDevice(std::shared_ptr<const detail::InstanceState> instance, VkPhysicalDevice handle);

  // Copies only, so that no PhysicalDevice is ever empty.
  PhysicalDevice(const PhysicalDevice&) = default;
  PhysicalDevice& operator=(const PhysicalDevice&) = default;

  [[nodiscard]] VkPhysicalDevice handle() const noexcept { return handle_; }
  [[nodiscard]] VkInstance instance_handle() const noexcept;
  [[nodiscard]] const DeviceInfo& info() const noexcept { return *info_; }
  [[nodiscard]] const detail::InstanceFunctions& functions() const noexcept;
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

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/device/physical_device.ipp>
#endif
