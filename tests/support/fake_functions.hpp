#pragma once

// The functions that the fake driver stands in for; all others go straight to the real driver.
// X(function, flags), with flags from `fake::Trait`.
// clang-format off
#define SCORIA_FAKE_FUNCTIONS(X) \
  X(vkEnumerateInstanceVersion, fails) \
  X(vkEnumerateInstanceLayerProperties, fails) \
  X(vkEnumerateInstanceExtensionProperties, fails) \
  X(vkCreateInstance, creates) X(vkDestroyInstance, destroys) \
  X(vkCreateDebugUtilsMessengerEXT, creates) X(vkDestroyDebugUtilsMessengerEXT, destroys) \
  X(vkSetDebugUtilsObjectNameEXT, fails) \
  X(vkEnumeratePhysicalDevices, fails) \
  X(vkEnumerateDeviceExtensionProperties, fails) \
  X(vkGetPhysicalDeviceProperties, plain) X(vkGetPhysicalDeviceProperties2, plain) \
  X(vkGetPhysicalDeviceFeatures, plain) X(vkGetPhysicalDeviceFeatures2, plain) \
  X(vkGetPhysicalDeviceMemoryProperties, plain) X(vkGetPhysicalDeviceMemoryProperties2, plain) \
  X(vkGetPhysicalDeviceQueueFamilyProperties, plain) X(vkGetPhysicalDeviceQueueFamilyProperties2, plain) \
  X(vkGetPhysicalDeviceFormatProperties, plain) X(vkGetPhysicalDeviceFormatProperties2, plain) \
  X(vkGetPhysicalDeviceImageFormatProperties, fails) X(vkGetPhysicalDeviceImageFormatProperties2, fails) \
  X(vkGetPhysicalDeviceExternalBufferProperties, plain) X(vkGetPhysicalDeviceExternalSemaphoreProperties, plain) \
  X(vkGetPhysicalDeviceCalibrateableTimeDomainsEXT, fails) X(vkGetCalibratedTimestampsEXT, fails) \
  X(vkCreateDevice, creates) X(vkDestroyDevice, destroys) \
  X(vkGetDeviceQueue, plain) \
  X(vkQueueSubmit, fails | loses | blocks) \
  X(vkQueueWaitIdle, fails_late | loses | blocks) X(vkDeviceWaitIdle, fails_late | loses | blocks) \
  X(vkCreateSemaphore, creates) X(vkDestroySemaphore, destroys) X(vkSignalSemaphore, fails) \
  X(vkWaitSemaphores, fails_late | loses | blocks) X(vkGetSemaphoreCounterValue, fails | loses) \
  X(vkCreateFence, creates) X(vkDestroyFence, destroys) X(vkResetFences, fails) \
  X(vkWaitForFences, fails_late | loses | blocks) X(vkGetFenceStatus, fails | loses) \
  X(vkAllocateMemory, creates) X(vkFreeMemory, destroys) X(vkMapMemory, fails) \
  X(vkFlushMappedMemoryRanges, fails) X(vkInvalidateMappedMemoryRanges, fails) \
  X(vkCreateBuffer, creates) X(vkDestroyBuffer, destroys) X(vkBindBufferMemory, fails) \
  X(vkGetBufferMemoryRequirements, plain) X(vkGetBufferMemoryRequirements2, plain) \
  X(vkCreateImage, creates) X(vkDestroyImage, destroys) X(vkBindImageMemory, fails) \
  X(vkGetImageMemoryRequirements, plain) X(vkGetImageMemoryRequirements2, plain) \
  X(vkCreateImageView, creates) X(vkDestroyImageView, destroys) \
  X(vkCreateBufferView, creates) X(vkDestroyBufferView, destroys) \
  X(vkCreateSampler, creates) X(vkDestroySampler, destroys) \
  X(vkCreateQueryPool, creates) X(vkDestroyQueryPool, destroys) X(vkGetQueryPoolResults, fails | loses | blocks) \
  X(vkCreateShaderModule, creates) X(vkDestroyShaderModule, destroys) \
  X(vkCreatePipelineCache, creates) X(vkDestroyPipelineCache, destroys) \
  X(vkGetPipelineCacheData, fails) X(vkMergePipelineCaches, fails) \
  X(vkCreatePipelineLayout, creates) X(vkDestroyPipelineLayout, destroys) \
  X(vkCreateComputePipelines, creates) X(vkCreateGraphicsPipelines, creates) X(vkDestroyPipeline, destroys) \
  X(vkCreateDescriptorSetLayout, creates) X(vkDestroyDescriptorSetLayout, destroys) \
  X(vkCreateDescriptorPool, creates) X(vkDestroyDescriptorPool, destroys) \
  X(vkAllocateDescriptorSets, fails) X(vkUpdateDescriptorSets, plain) \
  X(vkCreateCommandPool, creates) X(vkDestroyCommandPool, destroys) X(vkResetCommandPool, fails) \
  X(vkAllocateCommandBuffers, fails) X(vkResetCommandBuffer, fails) \
  X(vkBeginCommandBuffer, fails) X(vkEndCommandBuffer, fails_late) \
  X(vkCmdPipelineBarrier, plain) X(vkCmdExecuteCommands, plain) \
  X(vkCmdCopyBuffer, plain) X(vkCmdFillBuffer, plain) X(vkCmdUpdateBuffer, plain) \
  X(vkCmdCopyBufferToImage, plain) X(vkCmdCopyImageToBuffer, plain) X(vkCmdCopyImage, plain) \
  X(vkCmdBlitImage, plain) X(vkCmdClearColorImage, plain) X(vkCmdCopyQueryPoolResults, plain) \
  X(vkCmdBindPipeline, plain) X(vkCmdBindDescriptorSets, plain) X(vkCmdPushDescriptorSetKHR, plain) \
  X(vkCmdPushConstants, plain) X(vkCmdDispatch, plain) X(vkCmdDispatchBase, plain) X(vkCmdDispatchIndirect, plain)
// clang-format on
