#pragma once

#include <cstdint>
#include <string_view>

#include <scoria/core/error.hpp>
#include <scoria/core/vulkan.hpp>
#include <scoria/detail/core/vector.hpp>

// clang-format off
#define SCORIA_DETAIL_GLOBAL_FUNCTIONS(X) \
  X(vkCreateInstance) \
  X(vkEnumerateInstanceExtensionProperties) \
  X(vkEnumerateInstanceLayerProperties) \
  X(vkEnumerateInstanceVersion)

#define SCORIA_DETAIL_INSTANCE_FUNCTIONS(X) \
  X(vkCmdBeginDebugUtilsLabelEXT) \
  X(vkCmdEndDebugUtilsLabelEXT) \
  X(vkCreateDebugUtilsMessengerEXT) \
  X(vkCreateDevice) \
  X(vkDestroyDebugUtilsMessengerEXT) \
  X(vkDestroyInstance) \
  X(vkEnumerateDeviceExtensionProperties) \
  X(vkEnumeratePhysicalDevices) \
  X(vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR) \
  X(vkGetDeviceProcAddr) \
  X(vkGetPhysicalDeviceCalibrateableTimeDomainsEXT) \
  X(vkGetPhysicalDeviceExternalBufferProperties) \
  X(vkGetPhysicalDeviceExternalSemaphoreProperties) \
  X(vkGetPhysicalDeviceFeatures2) \
  X(vkGetPhysicalDeviceFormatProperties) \
  X(vkGetPhysicalDeviceFormatProperties2) \
  X(vkGetPhysicalDeviceImageFormatProperties) \
  X(vkGetPhysicalDeviceMemoryProperties) \
  X(vkGetPhysicalDeviceMemoryProperties2) \
  X(vkGetPhysicalDeviceProperties) \
  X(vkGetPhysicalDeviceProperties2) \
  X(vkGetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR) \
  X(vkGetPhysicalDeviceQueueFamilyProperties) \
  X(vkSetDebugUtilsObjectNameEXT)

#define SCORIA_DETAIL_DEVICE_FUNCTIONS(X) \
  X(vkAcquireProfilingLockKHR) \
  X(vkAllocateCommandBuffers) \
  X(vkAllocateDescriptorSets) \
  X(vkAllocateMemory) \
  X(vkBeginCommandBuffer) \
  X(vkBindBufferMemory) \
  X(vkBindImageMemory) \
  X(vkCmdBeginQuery) \
  X(vkCmdBindDescriptorSets) \
  X(vkCmdBindPipeline) \
  X(vkCmdClearColorImage) \
  X(vkCmdCopyBuffer) \
  X(vkCmdCopyBufferToImage) \
  X(vkCmdCopyImage) \
  X(vkCmdCopyImageToBuffer) \
  X(vkCmdCopyQueryPoolResults) \
  X(vkCmdDispatch) \
  X(vkCmdDispatchIndirect) \
  X(vkCmdEndQuery) \
  X(vkCmdFillBuffer) \
  X(vkCmdPipelineBarrier) \
  X(vkCmdPushConstants) \
  X(vkCmdPushDescriptorSetKHR) \
  X(vkCmdResetQueryPool) \
  X(vkCmdUpdateBuffer) \
  X(vkCmdWriteTimestamp) \
  X(vkCreateBuffer) \
  X(vkCreateCommandPool) \
  X(vkCreateComputePipelines) \
  X(vkCreateDescriptorPool) \
  X(vkCreateDescriptorSetLayout) \
  X(vkCreateFence) \
  X(vkCreateImage) \
  X(vkCreateImageView) \
  X(vkCreatePipelineCache) \
  X(vkCreatePipelineLayout) \
  X(vkCreateQueryPool) \
  X(vkCreateSampler) \
  X(vkCreateSemaphore) \
  X(vkCreateShaderModule) \
  X(vkDestroyBuffer) \
  X(vkDestroyCommandPool) \
  X(vkDestroyDescriptorPool) \
  X(vkDestroyDescriptorSetLayout) \
  X(vkDestroyDevice) \
  X(vkDestroyFence) \
  X(vkDestroyImage) \
  X(vkDestroyImageView) \
  X(vkDestroyPipeline) \
  X(vkDestroyPipelineCache) \
  X(vkDestroyPipelineLayout) \
  X(vkDestroyQueryPool) \
  X(vkDestroySampler) \
  X(vkDestroySemaphore) \
  X(vkDestroyShaderModule) \
  X(vkEndCommandBuffer) \
  X(vkFlushMappedMemoryRanges) \
  X(vkFreeCommandBuffers) \
  X(vkFreeMemory) \
  X(vkGetBufferDeviceAddress) \
  X(vkGetBufferMemoryRequirements) \
  X(vkGetCalibratedTimestampsEXT) \
  X(vkGetDeviceQueue) \
  X(vkGetImageMemoryRequirements) \
  X(vkGetMemoryFdKHR) \
  X(vkGetMemoryHostPointerPropertiesEXT) \
  X(vkGetPipelineCacheData) \
  X(vkGetPipelineExecutablePropertiesKHR) \
  X(vkGetPipelineExecutableStatisticsKHR) \
  X(vkGetQueryPoolResults) \
  X(vkGetSemaphoreCounterValue) \
  X(vkGetSemaphoreFdKHR) \
  X(vkInvalidateMappedMemoryRanges) \
  X(vkMapMemory) \
  X(vkQueueSubmit) \
  X(vkQueueWaitIdle) \
  X(vkReleaseProfilingLockKHR) \
  X(vkResetCommandPool) \
  X(vkResetDescriptorPool) \
  X(vkResetFences) \
  X(vkResetQueryPool) \
  X(vkSignalSemaphore) \
  X(vkUpdateDescriptorSets) \
  X(vkWaitForFences) \
  X(vkWaitSemaphores)
// clang-format on

#define SCORIA_DETAIL_DECLARE(name) PFN_##name name = nullptr;
#define SCORIA_DETAIL_LOAD(name) name = reinterpret_cast<PFN_##name>(get(owner, #name));

namespace scoria::detail {

// Every Vulkan call goes through these tables. A function whose extension is not enabled may be null.

struct GlobalFunctions {
  explicit GlobalFunctions(PFN_vkGetInstanceProcAddr get) {
    VkInstance owner = VK_NULL_HANDLE;
    SCORIA_DETAIL_GLOBAL_FUNCTIONS(SCORIA_DETAIL_LOAD)
  }
  SCORIA_DETAIL_GLOBAL_FUNCTIONS(SCORIA_DETAIL_DECLARE)
};

struct InstanceFunctions {
  InstanceFunctions(PFN_vkGetInstanceProcAddr get, VkInstance owner)
      : vkGetInstanceProcAddr(get){SCORIA_DETAIL_INSTANCE_FUNCTIONS(SCORIA_DETAIL_LOAD)} SCORIA_DETAIL_DECLARE(
            vkGetInstanceProcAddr) SCORIA_DETAIL_INSTANCE_FUNCTIONS(SCORIA_DETAIL_DECLARE)
};

struct DeviceFunctions {
  DeviceFunctions(PFN_vkGetDeviceProcAddr get, VkDevice owner){
      SCORIA_DETAIL_DEVICE_FUNCTIONS(SCORIA_DETAIL_LOAD)} SCORIA_DETAIL_DEVICE_FUNCTIONS(SCORIA_DETAIL_DECLARE)
};

/// Runs Vulkan's count-then-fill protocol on `function(leading..., count, items)`.
template <class T, class Function, class... Leading>
[[nodiscard]] Vector<T> enumerate(std::string_view what, Function function, Leading... leading) {
  Vector<T> items;
  std::uint32_t count = 0;
  do {
    check(function(leading..., &count, nullptr), what);
    items.resize(count);
  } while (count != 0 && check(function(leading..., &count, items.data()), what) == VK_INCOMPLETE);
  items.resize(count);
  return items;
}

}  // namespace scoria::detail

#undef SCORIA_DETAIL_DECLARE
#undef SCORIA_DETAIL_LOAD
