#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <scoria/detail/core/linkage.hpp>
#include <scoria/detail/core/loader.hpp>
#include <scoria/device/message.hpp>
#include <scoria/device/physical_device.hpp>

namespace scoria {

struct InstanceOptions {
  /// Khronos's validation layer, with its synchronisation checks.
  bool validation = false;
  /// Hears the warnings and errors of layers and drivers, on any thread. What it throws is dropped.
  std::function<void(const Message&)> on_message = {};
  std::vector<std::string> layers = {};
  std::vector<std::string> extensions = {};
  /// Passes objects' names on to debuggers. `validation` and `on_message` imply it.
  bool debug_names = false;
  std::string application_name = {};
  /// The way into Vulkan. Null: volk's.
  PFN_vkGetInstanceProcAddr get_instance_proc_addr = nullptr;
  /// Must outlive the instance.
  const VkAllocationCallbacks* allocation_callbacks = nullptr;
  /// Further structures for `VkInstanceCreateInfo::pNext`. A `VkValidationFeaturesEXT` replaces Scoria's.
  const void* next = nullptr;
  /// Sends what shaders print with `debugPrintfEXT` to `on_message`, as `Severity::info`. It needs the validation
  /// layer.
  bool shader_printf = false;
};

/// An instance that the host made.
struct HostInstance {
  VkInstance instance = VK_NULL_HANDLE;
  /// The `apiVersion` it was made with.
  std::uint32_t api_version = VK_API_VERSION_1_2;
  /// The extensions it was made with.
  std::vector<std::string> extensions = {};
  /// Null: volk's.
  PFN_vkGetInstanceProcAddr get_instance_proc_addr = nullptr;
  const VkAllocationCallbacks* allocation_callbacks = nullptr;
};

/// The connection to Vulkan. A cheap shared handle.
class Instance {
 public:
  explicit Instance(const InstanceOptions& options = {}, detail::Loader loader = SCORIA_DETAIL_LOADER);

  /// Uses the host's instance, which must outlive everything made from the result.
  [[nodiscard]] static Instance wrap(const HostInstance& host, detail::Loader loader = SCORIA_DETAIL_LOADER);
  /// Takes the host's instance over and destroys it in the end.
  [[nodiscard]] static Instance adopt(const HostInstance& host, detail::Loader loader = SCORIA_DETAIL_LOADER);

  // Copies only, so that no Instance is ever empty.
  Instance(const Instance&) = default;
  Instance& operator=(const Instance&) = default;

  [[nodiscard]] VkInstance handle() const noexcept;
  [[nodiscard]] const detail::InstanceFunctions& functions() const noexcept;

  /// In Vulkan's order, which is the one that device indices refer to.
  [[nodiscard]] std::vector<PhysicalDevice> physical_devices() const;

  /// `device` must belong to this instance.
  [[nodiscard]] PhysicalDevice physical_device(VkPhysicalDevice device) const;

 private:
  // The tag keeps `Instance({})` from meaning this.
  Instance(std::in_place_t /*tag*/, std::shared_ptr<const detail::InstanceState> state);

  static PFN_vkGetInstanceProcAddr entry_point(PFN_vkGetInstanceProcAddr given, detail::Loader loader);

  static Instance from_host(const HostInstance& host, detail::Loader loader, bool owned);

  std::shared_ptr<const detail::InstanceState> state_;
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/device/instance.ipp>
#endif
