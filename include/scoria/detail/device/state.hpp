#pragma once

#include <algorithm>
#include <bit>
#include <chrono>
#include <cstdint>
#include <filesystem>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <scoria/detail/core/environment.hpp>
#include <scoria/detail/core/shared.hpp>
#include <scoria/detail/core/vector.hpp>
#include <scoria/detail/device/instance_state.hpp>
#include <scoria/detail/device/scheduler.hpp>
#include <scoria/device/physical_device.hpp>

namespace scoria::detail {

/// What a Device's copies share. Internal records point here without owning it, so work in flight forms no cycle.
class DeviceState {
 public:
  /// If this throws, `host.device` stays the caller's.
  DeviceState(const PhysicalDevice& physical_device, const HostDevice& host, bool owned)
      : physical(physical_device),
        vk(physical.functions().vkGetDeviceProcAddr, host.device),
        callbacks(host.allocation_callbacks),
        handle(host.device),
        features(host.features),
        extensions(host.extensions),
        pipeline_cache(host.pipeline_cache),
        cache_directory(cache_directory_or_default(host.cache_directory)),
        allocator(host.allocator),
        // A device that is the CPU needs the core that polling would take.
        scheduler(vk, host.device, std::chrono::microseconds(info().type == DeviceType::cpu ? 0 : 200)) {
    check_functions();
    add_queue(host.queue);
    for (const HostQueue& queue : host.more_queues) add_queue(queue);
    if (owned) handle = own_root(host.device, vk.vkDestroyDevice, callbacks);
  }
  DeviceState(const DeviceState&) = delete;
  DeviceState& operator=(const DeviceState&) = delete;

  ~DeviceState() {
    scheduler.shut_down();
    while (!slots_.empty()) {
      const std::shared_ptr<void> last = std::move(slots_.back().object);
      slots_.pop_back();
    }
  }

  [[nodiscard]] const DeviceInfo& info() const noexcept { return physical.info(); }
  [[nodiscard]] bool is_moltenvk() const noexcept { return info().driver_id == VK_DRIVER_ID_MOLTENVK; }

  /// Makes an owned object with a `vkCreate...` of the usual form.
  template <class Info, class T>
  [[nodiscard]] Handle<T> create(VkResult(VKAPI_PTR* make)(VkDevice, const Info*, const VkAllocationCallbacks*, T*),
                                 typename Handle<T>::Destroy destroy, const Info& create_info,
                                 std::string_view what) const {
    T object{};
    check(make(handle.get(), &create_info, callbacks, &object), what);
    return own(object, destroy);
  }

  template <class T>
  [[nodiscard]] Handle<T> own(T object, typename Handle<T>::Destroy destroy) const noexcept {
    return {object, handle.get(), destroy, callbacks};
  }

  /// Shows `name` in debuggers and validation messages, if the instance has debug names on.
  template <class T>
  void set_name(VkObjectType type, T object, const std::string& name) const {
    if (name.empty() || !physical.instance_state().debug_utils) return;
    VkDebugUtilsObjectNameInfoEXT naming{};
    naming.sType = VK_STRUCTURE_TYPE_DEBUG_UTILS_OBJECT_NAME_INFO_EXT;
    naming.objectType = type;
    naming.objectHandle = std::bit_cast<std::uint64_t>(object);
    naming.pObjectName = name.c_str();
    check(physical.functions().vkSetDebugUtilsObjectNameEXT(handle.get(), &naming), "vkSetDebugUtilsObjectNameEXT");
  }

  /// The device's one `T`, made from this state at first use and destroyed after all work, newest first. `T` has a
  /// unique `slot_name` (addresses would differ between shared libraries) and must not keep the device alive.
  template <class T>
  [[nodiscard]] T& slot() {
    const std::lock_guard lock(slot_mutex_);
    for (const auto& [name, object] : slots_) {
      if (name == T::slot_name) return *static_cast<T*>(object.get());
    }
    std::shared_ptr<void> made = new_shared<T>(*this);
    return *static_cast<T*>(slots_.push_back({std::string(T::slot_name), std::move(made)}).object.get());
  }

  const PhysicalDevice physical;
  const DeviceFunctions vk;
  const VkAllocationCallbacks* const callbacks;
  RootHandle<VkDevice> handle;
  const FeatureSet features;
  const std::vector<std::string> extensions;
  /// See `spirv_features_in`. Empty for a host's device, whose chain is not known.
  Vector<bool> spirv_features;
  VkPipelineCache pipeline_cache;  ///< The host's, or null.
  const std::filesystem::path cache_directory;
  /// The host's; otherwise the memory layer puts its pool here. It outlives the slots.
  std::shared_ptr<Allocator> allocator;
  Scheduler scheduler;
  /// The distinct families of the queues.
  std::vector<std::uint32_t> families;

 private:
  struct Slot {
    std::string name;
    std::shared_ptr<void> object;
  };

  /// A host that claims more than it enabled would otherwise have Scoria call a null pointer.
  void check_functions() const {
    const auto expect = [](bool loaded, std::string_view what) {
      if (loaded) return;
      fail(ErrorKind::unsupported, "The host's device was not made with ", what,
           ". Enable it, or correct the HostDevice that describes it.");
    };
    const auto expect_extension = [&](std::string_view name, auto function) {
      expect(function != nullptr || !contains(extensions, name), name);
    };
    expect(vk.vkWaitSemaphores != nullptr && vk.vkGetBufferDeviceAddress != nullptr, "Vulkan 1.2");
    expect_extension(VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME, vk.vkCmdPushDescriptorSetKHR);
    expect_extension(VK_EXT_EXTERNAL_MEMORY_HOST_EXTENSION_NAME, vk.vkGetMemoryHostPointerPropertiesEXT);
  }

  void add_queue(const HostQueue& queue) {
    VkSemaphoreTypeCreateInfo type{};
    type.sType = VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO;
    type.semaphoreType = VK_SEMAPHORE_TYPE_TIMELINE;
    VkSemaphoreCreateInfo semaphore{};
    semaphore.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO;
    semaphore.pNext = &type;
    scheduler.add_queue(queue, (info().queue_families[queue.family].queueFlags & VK_QUEUE_COMPUTE_BIT) != 0,
                        create(vk.vkCreateSemaphore, vk.vkDestroySemaphore, semaphore, "vkCreateSemaphore"));
    if (std::find(families.begin(), families.end(), queue.family) == families.end()) families.push_back(queue.family);
  }

  std::recursive_mutex slot_mutex_;
  Vector<Slot> slots_;
};

}  // namespace scoria::detail
