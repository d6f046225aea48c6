#pragma once

#include <memory>
#include <string_view>
#include <utility>

#include <scoria/detail/core/linkage.hpp>
#include <scoria/device/requirements.hpp>

namespace scoria {

namespace detail {
class DeviceState;
}

/// A GPU, ready for work. A cheap shared handle that any thread may use. Everything made from it keeps it alive, and
/// the last owner to go waits for the work in flight.
class Device {
 public:
  /// On an instance of its own.
  explicit Device(const DeviceOptions& options = {}, detail::Loader loader = SCORIA_DETAIL_LOADER);
  explicit Device(const Instance& instance, const DeviceOptions& options = {});
  /// On exactly this device, whatever `options` and SCORIA_DEVICE would choose.
  explicit Device(const PhysicalDevice& physical, const DeviceOptions& options = {});

  /// Uses the host's device. Destroy every Scoria object made from the result before the host destroys its own.
  [[nodiscard]] static Device wrap(const HostDevice& host, detail::Loader loader = SCORIA_DETAIL_LOADER);
  /// Takes the host's device over and destroys it in the end; if this throws, it stays the host's. The instance
  /// stays the host's too.
  [[nodiscard]] static Device adopt(const HostDevice& host, detail::Loader loader = SCORIA_DETAIL_LOADER);
  /// On an Instance, owned or not, that the device keeps alive. The fields of `host` about the instance are ignored.
  [[nodiscard]] static Device wrap(const Instance& instance, const HostDevice& host);
  [[nodiscard]] static Device adopt(const Instance& instance, const HostDevice& host);

  // Copies only, so that no Device is ever empty.
  Device(const Device&) = default;
  Device& operator=(const Device&) = default;

  [[nodiscard]] VkDevice handle() const noexcept;
  [[nodiscard]] const PhysicalDevice& physical_device() const noexcept;
  [[nodiscard]] const DeviceInfo& info() const noexcept;

  /// Whether it is enabled; `info()` tells what could be.
  [[nodiscard]] bool has(Feature feature) const noexcept;
  [[nodiscard]] bool has_extension(std::string_view name) const;

  /// Waits for all work that Scoria submitted and releases what it held.
  void drain() const;

  [[nodiscard]] const detail::DeviceFunctions& functions() const noexcept;
  [[nodiscard]] detail::DeviceState& state() const noexcept { return *state_; }

  friend bool operator==(const Device&, const Device&) = default;

 private:
  Device(std::in_place_t /*tag*/, std::shared_ptr<detail::DeviceState> state);

  static PhysicalDevice physical_of(const HostDevice& host, detail::Loader loader);

  std::shared_ptr<detail::DeviceState> state_;
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/device/device.ipp>
#endif
