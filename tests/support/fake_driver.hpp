#pragma once

#include <scoria/core/vulkan.hpp>

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <type_traits>
#include <utility>
#include <vector>

namespace scoria::test {

/// The system loader's own entry point.
PFN_vkGetInstanceProcAddr system_loader();

/// The struct of the given type in a pNext chain, or null.
template <class T>
T* find_in_chain(const void* chain, VkStructureType type) {
  auto* link = static_cast<VkBaseOutStructure*>(const_cast<void*>(chain));
  while (link != nullptr && link->sType != type) link = link->pNext;
  return reinterpret_cast<T*>(link);
}

struct FakeFamily {
  VkQueueFlags flags = VK_QUEUE_GRAPHICS_BIT | VK_QUEUE_COMPUTE_BIT | VK_QUEUE_TRANSFER_BIT;
  std::uint32_t queues = 1;
  std::uint32_t timestamp_bits = 64;
};

/// A memory type with a heap of its own. Memory that is visible but not coherent really is not: the host works on a
/// copy, and bytes cross only when flushed or invalidated.
struct FakeMemoryType {
  VkMemoryPropertyFlags flags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
  VkDeviceSize heap_bytes = VkDeviceSize{1} << 30;
};

/// An extension that the fake offers and keeps from the real driver, along with its feature struct.
struct FakeExtension {
  std::string name{};
  VkStructureType features = VK_STRUCTURE_TYPE_MAX_ENUM;
};

/// How one physical device differs from the real one that does its work. What is left empty stays real.
struct FakeDevice {
  std::string name{};
  std::optional<VkPhysicalDeviceType> type{};
  std::optional<std::uint32_t> vendor{};
  /// Edit what the driver has filled in. Chained structs are there only when asked for: see `find_in_chain`.
  std::function<void(VkPhysicalDeviceLimits&)> limits{};
  std::function<void(VkPhysicalDeviceProperties2&)> properties{};
  std::function<void(VkPhysicalDeviceFeatures2&)> features{};
  std::vector<std::string> hidden_extensions{};
  std::vector<FakeExtension> added_extensions{};
  /// All of their queues feed one real queue, so a wait must be submitted after its signal.
  std::vector<FakeFamily> families{};
  std::vector<FakeMemoryType> memory_types{};
  /// Gives allocations above maxMemoryAllocationSize, as a driver may.
  bool exceeds_promise = false;
};

struct FakeOptions {
  std::vector<FakeDevice> devices{FakeDevice{}};
  /// Work never looks finished until the host blocks on it, so that good timing cannot hide a missing wait.
  bool slow = false;
};

/// A range that a shader reaches by address, which no driver can see.
struct AddressAccess {
  VkBuffer buffer = VK_NULL_HANDLE;
  VkDeviceSize offset = 0;
  VkDeviceSize size = 0;
  bool reads = false;
  bool writes = false;
};

/// A Vulkan driver that lies as told and has the real one, validation layers included, do the work.
/// It also checks what those layers cannot: the limits and queues it made up, flushes, and barriers.
/// One may exist at a time, and it must outlive the instances made through it.
class FakeDriver {
 public:
  explicit FakeDriver(FakeOptions options = {});
  explicit FakeDriver(FakeDevice device) : FakeDriver(FakeOptions{.devices = {std::move(device)}}) {}
  FakeDriver(const FakeDriver&) = delete;
  FakeDriver& operator=(const FakeDriver&) = delete;
  ~FakeDriver();

  [[nodiscard]] PFN_vkGetInstanceProcAddr loader() const;

  /// Makes one fallible call fail: the next if `skip` is 0. A `function` name counts only calls of that function.
  void fail_call(std::uint64_t skip, VkResult result = VK_ERROR_OUT_OF_HOST_MEMORY, std::string function = {});
  /// The function that `fail_call` hit, or nothing if none has been hit yet. Disarms it.
  std::optional<std::string> take_failure();
  /// From now on every call that may report VK_ERROR_DEVICE_LOST does.
  void lose_device();
  /// Allocations that would bring `allocated_bytes` above `bytes` fail.
  void limit_memory(VkDeviceSize bytes);
  /// Keeps one vkCmdPipelineBarrier from the checker: the next if `skip` is 0.
  void drop_barrier(std::uint64_t skip);

  /// Has `body(next, arguments...)` stand in for any function. `next` is what would have run, null if the driver
  /// lacks it. Takes effect when the function is looked up, so call it before making the instance.
  template <class Pfn, class Body>
  void replace(const char* name, Body body) {
    using Thunk = Replacement<Pfn, Body>;
    auto held = std::make_shared<Body>(std::move(body));
    Thunk::body = held.get();
    install(name, reinterpret_cast<PFN_vkVoidFunction>(&Thunk::call), &Thunk::next, std::move(held));
  }

  /// Names the next command in `commands` and, if it is a dispatch, adds `accesses` to those of its descriptors.
  void declare(VkCommandBuffer commands, std::string name, const std::vector<AddressAccess>& accesses);

  [[nodiscard]] std::uint64_t calls(const std::string& function) const;
  /// Objects created and not destroyed, as "2 Buffer, 1 Memory"; empty when they balance.
  [[nodiscard]] std::string live_objects() const;
  [[nodiscard]] VkDeviceSize allocated_bytes() const;
  /// The functions that take allocation callbacks and were given none.
  [[nodiscard]] std::vector<std::string> calls_without_callbacks() const;
  /// Hazards and other misuse found since the last call.
  std::vector<std::string> take_problems();

  struct State;

 private:
  template <class Pfn, class Body>
  struct Replacement;
  template <class Result, class... Args, class Body>
  struct Replacement<Result(VKAPI_PTR*)(Args...), Body> {
    static inline Body* body = nullptr;
    static inline PFN_vkVoidFunction next = nullptr;
    static Result VKAPI_CALL call(Args... args) {
      return (*body)(reinterpret_cast<Result(VKAPI_PTR*)(Args...)>(next), args...);
    }
  };

  void install(const char* name, PFN_vkVoidFunction thunk, PFN_vkVoidFunction* next, std::shared_ptr<void> body);

  std::unique_ptr<State> state_;
};

}  // namespace scoria::test
