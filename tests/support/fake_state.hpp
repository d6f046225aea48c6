#pragma once

// What the parts of the fake driver share. Tests include fake_driver.hpp instead.

#include <cstddef>
#include <map>
#include <mutex>
#include <set>

#include "support/barrier_checker.hpp"
#include "support/fake_driver.hpp"
#include "support/fake_functions.hpp"
#include "support/shader_access.hpp"

namespace scoria::test::fake {

struct Functions {
#define SCORIA_MEMBER(name, traits) PFN_##name name = nullptr;
  SCORIA_FAKE_FUNCTIONS(SCORIA_MEMBER)
#undef SCORIA_MEMBER
};

struct Physical {
  VkPhysicalDevice real = VK_NULL_HANDLE;
  const FakeDevice* spec = nullptr;
  std::uint32_t real_family = 0;
  VkPhysicalDeviceLimits limits{};
  VkDeviceSize largest_allocation = 0;
  std::vector<VkQueueFamilyProperties> families;
  VkPhysicalDeviceMemoryProperties memory{};
  std::vector<std::uint32_t> real_memory_types;
};

struct Queue {
  VkQueue real = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  std::uint32_t family = 0;
  std::uint32_t index = 0;
  BarrierChecker::QueueId id = 0;
  bool busy = false;
};

struct Memory {
  std::uint64_t id = 0;
  VkDevice device = VK_NULL_HANDLE;
  VkDeviceSize size = 0;
  std::uint32_t type = 0;
  std::byte* mapped = nullptr;
  std::vector<std::byte> host_copy;
};

/// A buffer or an image.
struct Resource {
  std::uint64_t id = 0;
  MemoryRange range;
  VkFormat format = VK_FORMAT_UNDEFINED;
};

/// The families that may use a resource. An exclusive one belongs to the first that does.
struct Sharing {
  bool exclusive = false;
  std::vector<std::uint32_t> families;
};

struct Descriptor {
  LoggedAccess access;
  VkDescriptorType type = VK_DESCRIPTOR_TYPE_MAX_ENUM;
};
/// By binding and array element.
using DescriptorSet = std::map<std::pair<std::uint32_t, std::uint32_t>, Descriptor>;

struct Recording {
  VkDevice device = VK_NULL_HANDLE;
  std::uint32_t family = 0;
  std::vector<LoggedCommand> commands{};
  VkPipeline pipeline = VK_NULL_HANDLE;
  std::map<std::uint32_t, DescriptorSet> sets{};
  LoggedCommand declared{};
};

struct Failure {
  std::uint64_t skip = 0;
  VkResult result = VK_SUCCESS;
  std::string function;
};

struct Replaced {
  PFN_vkVoidFunction thunk = nullptr;
  PFN_vkVoidFunction* next = nullptr;
  std::shared_ptr<void> body;
};

}  // namespace scoria::test::fake

/// Hooks run under `mutex`, but for those that may block, which take it themselves.
struct scoria::test::FakeDriver::State {
  FakeOptions options;
  std::recursive_mutex mutex;
  fake::Functions real;
  fake::Functions hooks;
  PFN_vkGetDeviceProcAddr real_device_loader = nullptr;
  std::map<std::string, fake::Replaced> replaced;
  std::uint64_t last_id = 0;

  std::optional<fake::Failure> failure;
  std::optional<std::string> failed_function;
  std::optional<std::uint64_t> barriers_before_drop;
  bool lost = false;
  VkDeviceSize memory_limit = UINT64_MAX;

  std::map<std::string, std::int64_t> calls;
  std::map<std::string, std::int64_t> live;
  std::set<std::string> without_callbacks;
  std::vector<std::string> problems;

  std::map<VkPhysicalDevice, fake::Physical> physicals;
  std::map<VkDevice, const fake::Physical*> devices;
  std::map<VkQueue, fake::Queue> queues;
  std::map<VkDeviceMemory, fake::Memory> memories;
  std::map<const void*, fake::Resource> resources;
  std::map<std::uint64_t, fake::Sharing> sharing;
  std::map<const void*, std::vector<ShaderBinding>> shaders;
  std::map<VkDescriptorSet, fake::DescriptorSet> sets;
  std::map<VkCommandPool, std::uint32_t> pool_families;
  std::map<VkCommandBuffer, fake::Recording> recordings;

  BarrierChecker checker;
  /// By semaphore or fence, then by value, which is 0 for all but timelines.
  std::map<const void*, std::map<std::uint64_t, BarrierChecker::Signal>> signals;
  std::map<VkSemaphore, std::uint64_t> values_seen;
};

namespace scoria::test::fake {

FakeDriver::State& state();
inline const Functions& real() { return state().real; }
inline const Physical& physical_of(VkDevice device) { return *state().devices.at(device); }
inline void report(std::string problem) { state().problems.push_back(std::move(problem)); }

/// Reports `value` if it is above a limit.
void check_limit(const char* limit_name, std::uint64_t value, std::uint64_t limit);
LoggedAccess buffer_access(VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size, Use use);
/// Takes an image or a view of one.
LoggedAccess image_access(const void* image, Use use);
/// Appends a command, under the name it was declared with if it was.
void log(VkCommandBuffer commands, const char* name, std::vector<LoggedAccess> accesses);
/// Has the real driver finish all it was given, and tells the checker so.
void drain(VkDevice device);

void hook_physical_devices(Functions& hooks);
void hook_queues(Functions& hooks);
void hook_memory(Functions& hooks);
void hook_commands(Functions& hooks);
void hook_dispatches(Functions& hooks);

}  // namespace scoria::test::fake
