#pragma once

#include <atomic>
#include <cstdlib>
#include <functional>
#include <optional>
#include <vector>

#include <catch2/catch_test_macros.hpp>

#include "support/gpu.hpp"

namespace scoria::test {

/// Counts the host memory that the driver takes through it.
class CountingCallbacks {
 public:
  VkAllocationCallbacks callbacks{this, allocate, reallocate, release, nullptr, nullptr};
  std::atomic<std::int64_t> live = 0;

 private:
  static void* allocate(void* self, std::size_t bytes, std::size_t alignment, VkSystemAllocationScope) {
    ++static_cast<CountingCallbacks*>(self)->live;
    return std::aligned_alloc(alignment, (bytes + alignment - 1) / alignment * alignment);
  }
  static void* reallocate(void* self, void* old, std::size_t bytes, std::size_t, VkSystemAllocationScope) {
    static_cast<CountingCallbacks*>(self)->live += (old == nullptr ? 1 : 0) - (bytes == 0 ? 1 : 0);
    return std::realloc(old, bytes);
  }
  static void release(void* self, void* memory) {
    if (memory != nullptr) --static_cast<CountingCallbacks*>(self)->live;
    std::free(memory);
  }
};

/// A program that makes its own device, buffers and command buffers in plain Vulkan.
class Host {
 public:
  struct Memory {
    VkBuffer buffer = VK_NULL_HANDLE;
    VkDeviceMemory memory = VK_NULL_HANDLE;
    std::uint32_t* words = nullptr;
  };

  /// Enables what `requirements` lists, or only `enabled`, and takes one queue of each family up to `families`.
  explicit Host(FakeDriver& fake, const std::optional<Requirements>& enabled = {}, std::uint32_t families = 1)
      : validation(&fake), instance(validation.options()) {
    about.instance = instance.handle();
    about.physical_device = instance.physical_devices().front().handle();
    about.get_instance_proc_addr = fake.loader();
    about.api_version = VK_API_VERSION_1_3;
    const Requirements needs =
        enabled.value_or(requirements({about.instance, about.api_version, {}, fake.loader()}, about.physical_device));
    about.features = needs.features;
    about.extensions = needs.extensions;

    const float priority = 1;
    std::vector<VkDeviceQueueCreateInfo> queues;
    for (std::uint32_t i = 0; i < families; ++i) {
      queues.push_back({VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, i, 1, &priority});
    }
    const FeatureChain chain(needs.features);
    const std::vector<const char*> names = needs.extension_names();
    const VkDeviceCreateInfo info{
        VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO,     chain.head(), 0,      families, queues.data(), 0, nullptr,
        static_cast<std::uint32_t>(names.size()), names.data(), nullptr};
    REQUIRE(instance.functions().vkCreateDevice(about.physical_device, &info, nullptr, &about.device) == VK_SUCCESS);
    vk.emplace(instance.functions().vkGetDeviceProcAddr, about.device);
    for (std::uint32_t i = 0; i < families; ++i) {
      HostQueue& queue = i == 0 ? about.queue : about.more_queues.emplace_back();
      queue.family = i;
      vk->vkGetDeviceQueue(about.device, i, 0, &queue.queue);
    }
  }
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;
  ~Host() {
    for (; !cleanup_.empty(); cleanup_.pop_back()) cleanup_.back()();
    if (owns_device) vk->vkDestroyDevice(about.device, nullptr);
  }

  /// Makes an object that is destroyed with the host.
  template <class Info, class T, class Destroy>
  T make(VkResult(VKAPI_PTR* create)(VkDevice, const Info*, const VkAllocationCallbacks*, T*), Destroy destroy,
         const Info& info, bool kept = true) {
    T object{};
    REQUIRE(create(about.device, &info, nullptr, &object) == VK_SUCCESS);
    if (kept) cleanup_.emplace_back([this, destroy, object] { destroy(about.device, object, nullptr); });
    return object;
  }

  /// A mapped, coherent, exclusive buffer.
  Memory buffer(std::size_t words, VkBufferUsageFlags usage = HostBuffer{}.usage, bool kept = true) {
    Memory made;
    made.buffer = make(vk->vkCreateBuffer, vk->vkDestroyBuffer,
                       {VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, 4 * words, usage, {}, 0, nullptr}, kept);
    VkMemoryRequirements needs{};
    vk->vkGetBufferMemoryRequirements(about.device, made.buffer, &needs);
    const VkPhysicalDeviceMemoryProperties memory = instance.physical_devices().front().info().memory;
    std::uint32_t type = 0;
    while ((memory.memoryTypes[type].propertyFlags & VK_MEMORY_PROPERTY_HOST_COHERENT_BIT) == 0) ++type;
    const VkMemoryAllocateFlagsInfo flags{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, nullptr,
                                          VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT, 0};
    made.memory = make(vk->vkAllocateMemory, vk->vkFreeMemory,
                       {VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size, type}, kept);
    vk->vkBindBufferMemory(about.device, made.buffer, made.memory, 0);
    vk->vkMapMemory(about.device, made.memory, 0, VK_WHOLE_SIZE, 0, reinterpret_cast<void**>(&made.words));
    return made;
  }

  VkSemaphore semaphore(VkSemaphoreType kind) {
    const VkSemaphoreTypeCreateInfo type{VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO, nullptr, kind, 0};
    return make(vk->vkCreateSemaphore, vk->vkDestroySemaphore, {VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO, &type, 0});
  }

  VkFence fence() {
    return make(vk->vkCreateFence, vk->vkDestroyFence, {VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, nullptr, 0});
  }
  void wait(VkFence fence) { REQUIRE(vk->vkWaitForFences(about.device, 1, &fence, VK_TRUE, UINT64_MAX) == VK_SUCCESS); }

  VkCommandBuffer record(const std::function<void(VkCommandBuffer)>& fill, std::uint32_t family = 0) {
    VkCommandPool pool = make(vk->vkCreateCommandPool, vk->vkDestroyCommandPool,
                              {VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0, family});
    const VkCommandBufferAllocateInfo info{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool, {}, 1};
    VkCommandBuffer commands = VK_NULL_HANDLE;
    vk->vkAllocateCommandBuffers(about.device, &info, &commands);
    const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO, nullptr,
                                         VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT, nullptr};
    vk->vkBeginCommandBuffer(commands, &begin);
    fill(commands);
    REQUIRE(vk->vkEndCommandBuffer(commands) == VK_SUCCESS);
    return commands;
  }

  /// Returns the fence of the submission.
  VkFence submit(VkQueue queue, VkCommandBuffer commands, SemaphorePoint wait = {}, SemaphorePoint signal = {}) {
    const std::uint32_t waits = wait.semaphore != VK_NULL_HANDLE ? 1 : 0;
    const std::uint32_t signals = signal.semaphore != VK_NULL_HANDLE ? 1 : 0;
    const VkPipelineStageFlags stage = VK_PIPELINE_STAGE_ALL_COMMANDS_BIT;
    const VkTimelineSemaphoreSubmitInfo values{
        VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO, nullptr, waits, &wait.value, signals, &signal.value};
    const VkSubmitInfo info{VK_STRUCTURE_TYPE_SUBMIT_INFO,
                            &values,
                            waits,
                            &wait.semaphore,
                            &stage,
                            1,
                            &commands,
                            signals,
                            &signal.semaphore};
    VkFence done = fence();
    REQUIRE(vk->vkQueueSubmit(queue, 1, &info, done) == VK_SUCCESS);
    return done;
  }

  Validation validation;
  /// Stands for the host's own, and brings validation.
  Instance instance;
  HostDevice about;
  std::optional<detail::DeviceFunctions> vk;
  bool owns_device = true;

 private:
  std::vector<std::function<void()>> cleanup_;
};

}  // namespace scoria::test
