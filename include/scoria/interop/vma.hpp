#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>

#include <scoria/detail/core/size.hpp>
#include <scoria/detail/memory/needed_properties.hpp>
#include <scoria/device/allocator.hpp>

// After Scoria's headers, which decide whether Vulkan's prototypes are declared.
#if __has_include(<vk_mem_alloc.h>)
#include <vk_mem_alloc.h>
#else
#include <vma/vk_mem_alloc.h>
#endif

namespace scoria {
namespace detail {

class VmaAdapter final : public Allocator {
 public:
  explicit VmaAdapter(VmaAllocator vma) : vma_(vma) {
    const VkPhysicalDeviceProperties* properties = nullptr;
    vmaGetPhysicalDeviceProperties(vma, &properties);
    atom_ = properties->limits.nonCoherentAtomSize;
    is_integrated_gpu_ = properties->deviceType == VK_PHYSICAL_DEVICE_TYPE_INTEGRATED_GPU;
  }

  [[nodiscard]] Allocation allocate(const AllocationRequest& request) override {
    VkMemoryRequirements needs = request.requirements;
    if (request.memory != Memory::device) {
      needs.size = round_up(needs.size, atom_);
      needs.alignment = (std::max)(needs.alignment, atom_);
    }
    const VmaAllocationCreateInfo wishes = wishes_for(request.memory);
    VmaAllocation made = nullptr;
    VmaAllocationInfo info{};
    check(vmaAllocateMemory(vma_, &needs, &wishes, &made, &info),
          concat("Allocating ", needs.size, " bytes from the host's VmaAllocator"));
    Allocation result{info.deviceMemory, info.offset, needs.size, nullptr, 0, made};
    if (request.memory != Memory::device) result.mapped = static_cast<std::byte*>(info.pMappedData);
    vmaGetMemoryTypeProperties(vma_, info.memoryType, &result.properties);
    return result;
  }

  void free(const Allocation& allocation) noexcept override { vmaFreeMemory(vma_, token_of(allocation)); }

  // VMA binds under the lock with which it maps the same block for the host's other threads.
  [[nodiscard]] bool bind_buffer(const Allocation& allocation, VkBuffer buffer) override {
    check(vmaBindBufferMemory(vma_, token_of(allocation), buffer), "vmaBindBufferMemory");
    return true;
  }

  [[nodiscard]] bool bind_image(const Allocation& allocation, VkImage image, VkDeviceSize offset) override {
    check(vmaBindImageMemory2(vma_, token_of(allocation), offset, image, nullptr), "vmaBindImageMemory2");
    return true;
  }

 private:
  static VmaAllocation token_of(const Allocation& allocation) noexcept {
    return static_cast<VmaAllocation>(allocation.token);
  }

  // VMA_MEMORY_USAGE_AUTO would need the buffer's or image's create info, so the properties are spelt out.
  [[nodiscard]] VmaAllocationCreateInfo wishes_for(Memory memory) const noexcept {
    VmaAllocationCreateInfo info{};
    info.requiredFlags = needed_properties(memory, is_integrated_gpu_);
    if (memory == Memory::device) {
      info.preferredFlags = VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT;
      return info;
    }
    info.flags = VMA_ALLOCATION_CREATE_MAPPED_BIT;
    info.preferredFlags =
        memory == Memory::upload ? VK_MEMORY_PROPERTY_HOST_COHERENT_BIT : VK_MEMORY_PROPERTY_HOST_CACHED_BIT;
    return info;
  }

  VmaAllocator vma_;
  VkDeviceSize atom_ = 1;
  bool is_integrated_gpu_ = false;
};

}  // namespace detail

/// For `HostDevice::allocator`: Scoria then takes all its memory from the host's VulkanMemoryAllocator.
///
/// `vma` must outlive the Device, and must have been created with VMA_ALLOCATOR_CREATE_BUFFER_DEVICE_ADDRESS_BIT and
/// without VMA_ALLOCATOR_CREATE_EXTERNALLY_SYNCHRONIZED_BIT. The host compiles VMA's implementation.
[[nodiscard]] inline std::shared_ptr<Allocator> vma_allocator(VmaAllocator vma) {
  if (vma == nullptr) detail::fail(ErrorKind::invalid_argument, "The host's VmaAllocator is null.");
  return std::make_shared<detail::VmaAdapter>(vma);
}

}  // namespace scoria
