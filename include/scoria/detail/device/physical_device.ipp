#pragma once

#include <memory>
#include <utility>

#include <scoria/detail/core/shared.hpp>
#include <scoria/detail/device/instance_state.hpp>
#include <scoria/detail/device/read_info.hpp>
#include <scoria/device/physical_device.hpp>

namespace scoria {

SCORIA_DETAIL_INLINE PhysicalDevice::PhysicalDevice(std::shared_ptr<const detail::InstanceState> instance,
                                                    VkPhysicalDevice handle)
    : instance_(std::move(instance)),
      handle_(handle),
      info_(detail::new_shared<const DeviceInfo>(detail::read_info(*instance_, handle))) {}

SCORIA_DETAIL_INLINE VkInstance PhysicalDevice::instance_handle() const noexcept { return instance_->handle.get(); }

SCORIA_DETAIL_INLINE const detail::InstanceFunctions& PhysicalDevice::functions() const noexcept {
  return *instance_->functions;
}

}  // namespace scoria
