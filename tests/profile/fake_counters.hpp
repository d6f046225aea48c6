#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/fake_driver.hpp"

namespace scoria::test {

/// A driver with six counters, one of each storage, that sees two in a pass. It logs the protocol.
class FakeCounters {
 public:
  static inline const std::vector<std::string> names{"int32", "int64", "uint32", "uint64", "float32", "float64"};

  FakeCounters() : fake(device()) {
    describe_counters();
    run_queries();
  }

  FakeDriver fake;
  std::string log;
  VkResult lock_result = VK_SUCCESS;

 private:
  static FakeDevice device() {
    constexpr VkStructureType type = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PERFORMANCE_QUERY_FEATURES_KHR;
    const auto offer = [](VkPhysicalDeviceFeatures2& all) {
      if (auto* asked = find_in_chain<VkPhysicalDevicePerformanceQueryFeaturesKHR>(all.pNext, type))
        asked->performanceCounterQueryPools = VK_TRUE;
    };
    return {.features = offer, .added_extensions = {{"VK_KHR_performance_query", type}}};
  }

  void describe_counters() {
    fake.replace<PFN_vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR>(
        "vkEnumeratePhysicalDeviceQueueFamilyPerformanceQueryCountersKHR",
        [](auto, auto, auto, auto* count, auto* kinds, auto* texts) {
          *count = 6;
          for (std::uint32_t i = 0; kinds != nullptr && i < 6; ++i) {
            kinds[i].storage = static_cast<VkPerformanceCounterStorageKHR>(i);
            kinds[i].unit = i == 3 ? VK_PERFORMANCE_COUNTER_UNIT_BYTES_KHR : VK_PERFORMANCE_COUNTER_UNIT_CYCLES_KHR;
            names[i].copy(texts[i].name, 16);
          }
          return VK_SUCCESS;
        });
    fake.replace<PFN_vkGetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR>(
        "vkGetPhysicalDeviceQueueFamilyPerformanceQueryPassesKHR",
        [](auto, auto, auto* choice, auto* passes) { *passes = (choice->counterIndexCount + 1) / 2; });
    fake.replace<PFN_vkCreateQueryPool>(
        "vkCreateQueryPool", [this](auto next, auto device, auto* info, auto* callbacks, auto* pool) {
          const auto* choice = static_cast<const VkQueryPoolPerformanceCreateInfoKHR*>(info->pNext);
          chosen_.assign(choice->pCounterIndices, choice->pCounterIndices + choice->counterIndexCount);
          const VkQueryPoolCreateInfo stand_in{info->sType, nullptr, 0, VK_QUERY_TYPE_TIMESTAMP, info->queryCount, 0};
          return next(device, &stand_in, callbacks, pool);
        });
    fake.replace<PFN_vkGetQueryPoolResults>(
        "vkGetQueryPoolResults", [this](auto, auto, auto, auto, auto, auto bytes, void* out, auto, auto flags) {
          const VkPerformanceCounterResultKHR values[]{
              {.int32 = -3},     {.int64 = 1LL << 40}, {.uint32 = 4'000'000'000}, {.uint64 = (1ULL << 63) + 1},
              {.float32 = 0.5F}, {.float64 = 0.1}};
          log += flags == 0 && bytes == 8 * chosen_.size() ? " read" : " bad read";
          for (std::size_t i = 0; i < chosen_.size(); ++i)
            static_cast<VkPerformanceCounterResultKHR*>(out)[i] = values[chosen_[i]];
          return VK_SUCCESS;
        });
  }

  void run_queries() {
    fake.replace<PFN_vkAcquireProfilingLockKHR>("vkAcquireProfilingLockKHR", [this](auto, auto, auto) {
      log += "lock";
      return lock_result;
    });
    fake.replace<PFN_vkReleaseProfilingLockKHR>("vkReleaseProfilingLockKHR", [this](auto, auto) { log += " unlock"; });
    fake.replace<PFN_vkCmdBeginQuery>("vkCmdBeginQuery", [this](auto, auto commands, auto, auto, auto) {
      log += commands == untouched_ ? " begin" : " late begin";
    });
    fake.replace<PFN_vkCmdEndQuery>("vkCmdEndQuery", [this](auto, auto, auto, auto) { log += " end"; });
    fake.replace<PFN_vkBeginCommandBuffer>("vkBeginCommandBuffer", [this](auto next, auto commands, auto info) {
      untouched_ = commands;
      return next(commands, info);
    });
    fake.replace<PFN_vkCmdPipelineBarrier>("vkCmdPipelineBarrier", [this](auto next, auto... arguments) {
      untouched_ = VK_NULL_HANDLE;
      next(arguments...);
    });
    fake.replace<PFN_vkQueueSubmit>("vkQueueSubmit", [this](auto next, auto queue, auto count, auto* info, auto fence) {
      auto* timeline = static_cast<VkBaseOutStructure*>(const_cast<void*>(info->pNext));
      if (auto* which = find_in_chain<VkPerformanceQuerySubmitInfoKHR>(
              timeline, VK_STRUCTURE_TYPE_PERFORMANCE_QUERY_SUBMIT_INFO_KHR)) {
        log += " pass" + std::to_string(which->counterPassIndex);
        timeline->pNext = nullptr;
      }
      return next(queue, count, info, fence);
    });
  }

  std::vector<std::uint32_t> chosen_;
  VkCommandBuffer untouched_ = VK_NULL_HANDLE;
};

}  // namespace scoria::test
