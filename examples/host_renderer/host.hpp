// The application's own Vulkan set-up, of the kind that any renderer has before it meets Scoria.
#pragma once

#include <volk.h>

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

void check(VkResult result, const char* what);

struct MappedBuffer {
  VkBuffer handle = VK_NULL_HANDLE;
  void* data = nullptr;
};

/// Owns the instance, the device and all that is made through it.
class Host {
 public:
  static constexpr std::uint32_t api_version = VK_API_VERSION_1_2;

  /// Makes the instance and picks a GPU. Each message of the validation layer is printed and counted in `*messages`;
  /// with null there is no validation.
  explicit Host(int* messages);
  Host(const Host&) = delete;
  Host& operator=(const Host&) = delete;

  void create_device(const void* features, std::span<const char* const> extensions);

  template <class Info, class T>
  T create(VkResult(VKAPI_PTR* make)(VkDevice, const Info*, const VkAllocationCallbacks*, T*),
           void(VKAPI_PTR* destroy)(VkDevice, T, const VkAllocationCallbacks*), const Info& info) {
    T object{};
    check(make(device, &info, nullptr, &object), "Creating a Vulkan object");
    return own(object, destroy);
  }

  template <class T>
  T own(T object, void(VKAPI_PTR* destroy)(VkDevice, T, const VkAllocationCallbacks*)) {
    clean_up_.steps.emplace_back([=, owner = device] { destroy(owner, object, nullptr); });
    return object;
  }

  VkDeviceMemory allocate(const VkMemoryRequirements& needs, VkMemoryPropertyFlags properties);
  MappedBuffer create_buffer(VkDeviceSize bytes, VkBufferUsageFlags usage);

  VkInstance instance = VK_NULL_HANDLE;
  VkPhysicalDevice gpu = VK_NULL_HANDLE;
  VkDevice device = VK_NULL_HANDLE;
  std::uint32_t family = 0;
  VkQueue queue = VK_NULL_HANDLE;

 private:
  struct CleanUp {
    std::vector<std::function<void()>> steps;
    ~CleanUp() {
      for (; !steps.empty(); steps.pop_back()) steps.back()();
    }
  };

  void create_instance(bool validate);
  void listen(int* messages);
  void choose_gpu();

  CleanUp clean_up_;
};
