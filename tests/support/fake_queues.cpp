// The fake driver's queues, semaphores and fences, which feed the barrier checker.

#include <algorithm>
#include <span>
#include <thread>

#include "support/fake_state.hpp"

namespace scoria::test::fake {
namespace {

void VKAPI_CALL get_queue(VkDevice device, std::uint32_t family, std::uint32_t index, VkQueue* out) {
  for (const auto& [handle, queue] : state().queues) {
    if (queue.device != device || queue.family != family || queue.index != index) continue;
    *out = handle;
    return;
  }
  const Physical& physical = physical_of(device);
  const bool made_up = !physical.spec->families.empty();
  VkQueue beneath = VK_NULL_HANDLE;
  real().vkGetDeviceQueue(device, made_up ? physical.real_family : family, made_up ? 0 : index, &beneath);
  *out = beneath;
  while (state().queues.contains(*out)) *out = reinterpret_cast<VkQueue>(reinterpret_cast<char*>(*out) + 1);
  state().queues[*out] = {beneath, device, family, index, ++state().last_id, false};
}

/// Holds the fake's lock, after giving another thread the chance to be caught on the same queue.
class QueueUse {
 public:
  explicit QueueUse(VkQueue handle) : lock_(state().mutex), queue_(state().queues.at(handle)) {
    if (std::exchange(queue_.busy, true)) report("Two threads use one VkQueue at once");
    lock_.unlock();
    std::this_thread::yield();
    lock_.lock();
  }
  QueueUse(const QueueUse&) = delete;
  QueueUse& operator=(const QueueUse&) = delete;
  ~QueueUse() { queue_.busy = false; }

  [[nodiscard]] const Queue& queue() const { return queue_; }

 private:
  std::unique_lock<std::recursive_mutex> lock_;
  Queue& queue_;
};

void check_sharing(const LoggedCommand& command, std::uint32_t family) {
  for (const LoggedAccess& access : command.accesses) {
    const auto found = state().sharing.find(access.resource);
    if (found == state().sharing.end()) {
      report("\"" + command.name + "\" is submitted after a resource of it was destroyed");
      continue;
    }
    std::vector<std::uint32_t>& families = found->second.families;
    if (found->second.exclusive && families.empty()) families.push_back(family);
    if (std::find(families.begin(), families.end(), family) == families.end()) {
      report("\"" + command.name + "\" uses a resource that is not shared with family " + std::to_string(family));
    }
  }
}

void execute(const Queue& queue, const Recording& recording) {
  if (recording.family != queue.family) report("A command buffer is submitted to another family than its pool's");
  for (const LoggedCommand& command : recording.commands) {
    check_sharing(command, queue.family);
    for (std::string& hazard : state().checker.execute(queue.id, command)) report(std::move(hazard));
  }
}

void follow(const Queue& queue, const VkSubmitInfo& batch) {
  FakeDriver::State& s = state();
  const auto* values =
      find_in_chain<VkTimelineSemaphoreSubmitInfo>(batch.pNext, VK_STRUCTURE_TYPE_TIMELINE_SEMAPHORE_SUBMIT_INFO);
  for (std::uint32_t i = 0; i < batch.waitSemaphoreCount; ++i) {
    VkSemaphore semaphore = batch.pWaitSemaphores[i];
    const bool timeline = s.values_seen.contains(semaphore);
    const std::uint64_t value = timeline && values != nullptr ? values->pWaitSemaphoreValues[i] : 0;
    if (timeline && value <= s.values_seen[semaphore]) continue;
    const auto signal = s.signals[semaphore].lower_bound(value);
    if (signal != s.signals[semaphore].end()) s.checker.wait(queue.id, batch.pWaitDstStageMask[i], signal->second);
  }
  for (VkCommandBuffer commands : std::span(batch.pCommandBuffers, batch.commandBufferCount)) {
    execute(queue, s.recordings.at(commands));
  }
  for (std::uint32_t i = 0; i < batch.signalSemaphoreCount; ++i) {
    VkSemaphore semaphore = batch.pSignalSemaphores[i];
    const bool timeline = s.values_seen.contains(semaphore) && values != nullptr;
    s.signals[semaphore][timeline ? values->pSignalSemaphoreValues[i] : 0] = s.checker.signal(queue.id);
  }
}

VkResult VKAPI_CALL submit(VkQueue handle, std::uint32_t count, const VkSubmitInfo* batches, VkFence fence) {
  const QueueUse use(handle);
  const VkResult result = real().vkQueueSubmit(use.queue().real, count, batches, fence);
  if (result != VK_SUCCESS) return result;
  for (const VkSubmitInfo& batch : std::span(batches, count)) follow(use.queue(), batch);
  if (fence != VK_NULL_HANDLE) state().signals[fence][0] = state().checker.signal(use.queue().id);
  return result;
}

/// The host has seen a semaphore or fence reach `value`.
void host_saw(const void* object, std::uint64_t value) {
  const std::lock_guard lock(state().mutex);
  auto& signals = state().signals[object];
  while (!signals.empty() && signals.begin()->first <= value) {
    state().checker.host_wait(signals.begin()->second);
    signals.erase(signals.begin());
  }
}

void saw_value(VkSemaphore semaphore, std::uint64_t value) {
  const std::lock_guard lock(state().mutex);
  state().values_seen[semaphore] = std::max(state().values_seen[semaphore], value);
  host_saw(semaphore, value);
}

VkResult VKAPI_CALL get_counter(VkDevice device, VkSemaphore semaphore, std::uint64_t* value) {
  const VkResult result = real().vkGetSemaphoreCounterValue(device, semaphore, value);
  if (result != VK_SUCCESS) return result;
  if (state().options.slow) *value = state().values_seen[semaphore];
  saw_value(semaphore, *value);
  return result;
}

VkResult VKAPI_CALL wait_semaphores(VkDevice device, const VkSemaphoreWaitInfo* info, std::uint64_t timeout) {
  for (std::uint32_t i = 0; state().options.slow && timeout == 0 && i < info->semaphoreCount; ++i) {
    const std::lock_guard lock(state().mutex);
    if (state().values_seen[info->pSemaphores[i]] < info->pValues[i]) return VK_TIMEOUT;
  }
  const VkResult result = real().vkWaitSemaphores(device, info, timeout);
  if (result != VK_SUCCESS || (info->flags & VK_SEMAPHORE_WAIT_ANY_BIT) != 0) return result;
  for (std::uint32_t i = 0; i < info->semaphoreCount; ++i) saw_value(info->pSemaphores[i], info->pValues[i]);
  return result;
}

void finished(const Queue& queue) {
  state().checker.host_wait(state().checker.signal(queue.id));
  for (auto& [semaphore, seen] : state().values_seen) {
    for (const auto& [value, signal] : state().signals[semaphore]) {
      if (signal.queue == queue.id) seen = std::max(seen, value);
    }
  }
}

void hook_waits(Functions& hooks) {
  hooks.vkWaitSemaphores = wait_semaphores;
  hooks.vkGetSemaphoreCounterValue = get_counter;
  hooks.vkWaitForFences = [](VkDevice device, std::uint32_t count, const VkFence* fences, VkBool32 all, auto timeout) {
    const VkResult result = real().vkWaitForFences(device, count, fences, all, timeout);
    if (result != VK_SUCCESS || (count > 1 && all == VK_FALSE)) return result;
    for (VkFence fence : std::span(fences, count)) host_saw(fence, 0);
    return result;
  };
  hooks.vkGetFenceStatus = [](VkDevice device, VkFence fence) {
    const VkResult result = real().vkGetFenceStatus(device, fence);
    if (result == VK_SUCCESS) host_saw(fence, 0);
    return result;
  };
  hooks.vkQueueWaitIdle = [](VkQueue handle) {
    const QueueUse use(handle);
    const VkResult result = real().vkQueueWaitIdle(use.queue().real);
    finished(use.queue());
    return result;
  };
  hooks.vkDeviceWaitIdle = [](VkDevice device) {
    drain(device);
    return VK_SUCCESS;
  };
}

void hook_semaphores(Functions& hooks) {
  hooks.vkCreateSemaphore = [](VkDevice device, const VkSemaphoreCreateInfo* info, auto callbacks, VkSemaphore* out) {
    const VkResult result = real().vkCreateSemaphore(device, info, callbacks, out);
    const auto* type =
        find_in_chain<VkSemaphoreTypeCreateInfo>(info->pNext, VK_STRUCTURE_TYPE_SEMAPHORE_TYPE_CREATE_INFO);
    if (result == VK_SUCCESS && type != nullptr && type->semaphoreType == VK_SEMAPHORE_TYPE_TIMELINE) {
      state().values_seen[*out] = type->initialValue;
    }
    return result;
  };
  hooks.vkSignalSemaphore = [](VkDevice device, const VkSemaphoreSignalInfo* info) {
    saw_value(info->semaphore, info->value);
    return real().vkSignalSemaphore(device, info);
  };
  hooks.vkDestroySemaphore = [](VkDevice device, VkSemaphore semaphore, auto callbacks) {
    state().values_seen.erase(semaphore);
    state().signals.erase(semaphore);
    real().vkDestroySemaphore(device, semaphore, callbacks);
  };
}

}  // namespace

void drain(VkDevice device) {
  const std::lock_guard lock(state().mutex);
  real().vkDeviceWaitIdle(device);
  for (const auto& queue : state().queues) {
    if (queue.second.device == device) finished(queue.second);
  }
}

void hook_queues(Functions& hooks) {
  hooks.vkGetDeviceQueue = get_queue;
  hooks.vkQueueSubmit = submit;
  hooks.vkDestroyDevice = [](VkDevice device, auto callbacks) {
    std::erase_if(state().queues, [&](const auto& queue) { return queue.second.device == device; });
    state().devices.erase(device);
    real().vkDestroyDevice(device, callbacks);
  };
  hooks.vkSetDebugUtilsObjectNameEXT = [](VkDevice device, const VkDebugUtilsObjectNameInfoEXT* asked) {
    VkDebugUtilsObjectNameInfoEXT info = *asked;
    for (const auto& [handle, queue] : state().queues) {
      if (info.objectType != VK_OBJECT_TYPE_QUEUE || reinterpret_cast<std::uint64_t>(handle) != asked->objectHandle) {
        continue;
      }
      info.objectHandle = reinterpret_cast<std::uint64_t>(queue.real);
    }
    return real().vkSetDebugUtilsObjectNameEXT(device, &info);
  };
  hook_waits(hooks);
  hook_semaphores(hooks);
}

}  // namespace scoria::test::fake
