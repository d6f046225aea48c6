#pragma once

#include <memory>
#include <string_view>
#include <utility>

#include <scoria/device/creation.hpp>

namespace scoria {

/// A GPU, ready for work. A cheap shared handle that any thread may use. Everything made from it keeps it alive, and
/// the last owner to go waits for the work in flight.
class Device {
 public:
  /// On an instance of its own.
  explicit Device(const DeviceOptions& options = {}, detail::Loader loader = SCORIA_DETAIL_LOADER)
      : Device(Instance({.debug_names = options.profiling}, loader), options) {}
  explicit Device(const Instance& instance, const DeviceOptions& options = {})
      : Device(detail::select_device(instance.physical_devices(), options), options) {}
  /// On exactly this device, whatever `options` and SCORIA_DEVICE would choose.
  explicit Device(const PhysicalDevice& physical, const DeviceOptions& options = {})
      : state_(detail::create_device(physical, options)) {}

  /// Uses the host's device. Destroy every Scoria object made from the result before the host destroys its own.
  [[nodiscard]] static Device wrap(const HostDevice& host, detail::Loader loader = SCORIA_DETAIL_LOADER) {
    return {std::in_place, detail::host_device(physical_of(host, loader), host, false)};
  }
  /// Takes the host's device over and destroys it in the end; if this throws, it stays the host's. The instance
  /// stays the host's too.
  [[nodiscard]] static Device adopt(const HostDevice& host, detail::Loader loader = SCORIA_DETAIL_LOADER) {
    return {std::in_place, detail::host_device(physical_of(host, loader), host, true)};
  }
  /// On an Instance, owned or not, that the device keeps alive. The fields of `host` about the instance are ignored.
  [[nodiscard]] static Device wrap(const Instance& instance, const HostDevice& host) {
    return {std::in_place, detail::host_device(instance.physical_device(host.physical_device), host, false)};
  }
  [[nodiscard]] static Device adopt(const Instance& instance, const HostDevice& host) {
    return {std::in_place, detail::host_device(instance.physical_device(host.physical_device), host, true)};
  }

  // Copies only, so that no Device is ever empty.
  Device(const Device&) = default;
  Device& operator=(const Device&) = default;

  [[nodiscard]] VkDevice handle() const noexcept { return state_->handle.get(); }
  [[nodiscard]] const PhysicalDevice& physical_device() const noexcept { return state_->physical; }
  [[nodiscard]] const DeviceInfo& info() const noexcept { return state_->info(); }

  /// Whether it is enabled; `info()` tells what could be.
  [[nodiscard]] bool has(Feature feature) const noexcept { return state_->features.contains(feature); }
  [[nodiscard]] bool has_extension(std::string_view name) const { return detail::contains(state_->extensions, name); }

  /// Waits for all work that Scoria submitted and releases what it held.
  void drain() const { state_->scheduler.drain(); }

  [[nodiscard]] const detail::DeviceFunctions& functions() const noexcept { return state_->vk; }
  [[nodiscard]] detail::DeviceState& state() const noexcept { return *state_; }

  friend bool operator==(const Device&, const Device&) = default;

 private:
  Device(std::in_place_t /*tag*/, std::shared_ptr<detail::DeviceState> state) : state_(std::move(state)) {}

  static PhysicalDevice physical_of(const HostDevice& host, detail::Loader loader) {
    const HostInstance instance{host.instance, host.api_version, host.instance_extensions, host.get_instance_proc_addr,
                                host.allocation_callbacks};
    return Instance::wrap(instance, loader).physical_device(host.physical_device);
  }

  std::shared_ptr<detail::DeviceState> state_;
};

}  // namespace scoria
