#pragma once

#include <memory>
#include <string_view>
#include <utility>

#include <scoria/detail/device/creation.hpp>
#include <scoria/device/device.hpp>

namespace scoria {

SCORIA_DETAIL_INLINE Device::Device(const DeviceOptions& options, detail::Loader loader)
    : Device(Instance({.debug_names = options.profiling}, loader), options) {}

SCORIA_DETAIL_INLINE Device::Device(const Instance& instance, const DeviceOptions& options)
    : Device(detail::select_device(instance.physical_devices(), options), options) {}

SCORIA_DETAIL_INLINE Device::Device(const PhysicalDevice& physical, const DeviceOptions& options)
    : state_(detail::create_device(physical, options)) {}

SCORIA_DETAIL_INLINE Device Device::wrap(const HostDevice& host, detail::Loader loader) {
  return {std::in_place, detail::host_device(physical_of(host, loader), host, false)};
}

SCORIA_DETAIL_INLINE Device Device::adopt(const HostDevice& host, detail::Loader loader) {
  return {std::in_place, detail::host_device(physical_of(host, loader), host, true)};
}

SCORIA_DETAIL_INLINE Device Device::wrap(const Instance& instance, const HostDevice& host) {
  return {std::in_place, detail::host_device(instance.physical_device(host.physical_device), host, false)};
}

SCORIA_DETAIL_INLINE Device Device::adopt(const Instance& instance, const HostDevice& host) {
  return {std::in_place, detail::host_device(instance.physical_device(host.physical_device), host, true)};
}

SCORIA_DETAIL_INLINE VkDevice Device::handle() const noexcept { return state_->handle.get(); }

SCORIA_DETAIL_INLINE const PhysicalDevice& Device::physical_device() const noexcept { return state_->physical; }

SCORIA_DETAIL_INLINE const DeviceInfo& Device::info() const noexcept { return state_->info(); }

SCORIA_DETAIL_INLINE bool Device::has(Feature feature) const noexcept { return state_->features.contains(feature); }

SCORIA_DETAIL_INLINE bool Device::has_extension(std::string_view name) const {
  return detail::contains(state_->extensions, name);
}

SCORIA_DETAIL_INLINE void Device::drain() const { state_->scheduler.drain(); }

SCORIA_DETAIL_INLINE const detail::DeviceFunctions& Device::functions() const noexcept { return state_->vk; }

SCORIA_DETAIL_INLINE Device::Device(std::in_place_t /*tag*/, std::shared_ptr<detail::DeviceState> state)
    : state_(std::move(state)) {}

SCORIA_DETAIL_INLINE PhysicalDevice Device::physical_of(const HostDevice& host, detail::Loader loader) {
  const HostInstance instance{host.instance, host.api_version, host.instance_extensions, host.get_instance_proc_addr,
                              host.allocation_callbacks};
  return Instance::wrap(instance, loader).physical_device(host.physical_device);
}

}  // namespace scoria
