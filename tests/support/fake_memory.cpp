// The fake driver's memory, buffers and images.

#include <algorithm>
#include <cstring>
#include <span>

#include "support/fake_state.hpp"

namespace scoria::test::fake {
namespace {

bool has_flag(const Memory& memory, VkMemoryPropertyFlags flag) {
  return (physical_of(memory.device).memory.memoryTypes[memory.type].propertyFlags & flag) != 0;
}

bool has_room(VkDevice device, const VkMemoryAllocateInfo& info) {
  const Physical& physical = physical_of(device);
  const std::uint32_t heap = physical.memory.memoryTypes[info.memoryTypeIndex].heapIndex;
  VkDeviceSize in_all = info.allocationSize;
  VkDeviceSize in_heap = info.allocationSize;
  std::uint64_t count = 1;
  for (const auto& [handle, memory] : state().memories) {
    in_all += memory.size;
    if (memory.device != device) continue;
    ++count;
    if (physical.memory.memoryTypes[memory.type].heapIndex == heap) in_heap += memory.size;
  }
  check_limit("maxMemoryAllocationCount", count, physical.limits.maxMemoryAllocationCount);
  check_limit("the heap's size", info.allocationSize, physical.memory.memoryHeaps[heap].size);
  return (physical.spec->exceeds_promise || info.allocationSize <= physical.largest_allocation) &&
         in_all <= state().memory_limit && in_heap <= physical.memory.memoryHeaps[heap].size;
}

VkResult VKAPI_CALL allocate(VkDevice device, const VkMemoryAllocateInfo* asked, const VkAllocationCallbacks* callbacks,
                             VkDeviceMemory* out) {
  if (!has_room(device, *asked)) return VK_ERROR_OUT_OF_DEVICE_MEMORY;
  const std::vector<std::uint32_t>& real_types = physical_of(device).real_memory_types;
  VkMemoryAllocateInfo info = *asked;
  if (!real_types.empty()) info.memoryTypeIndex = real_types.at(info.memoryTypeIndex);
  const VkResult result = real().vkAllocateMemory(device, &info, callbacks, out);
  if (result != VK_SUCCESS) return result;
  state().memories[*out] = {++state().last_id, device, info.allocationSize, asked->memoryTypeIndex, nullptr, {}};
  return result;
}

VkResult VKAPI_CALL map(VkDevice device, VkDeviceMemory handle, VkDeviceSize offset, VkDeviceSize size,
                        VkMemoryMapFlags flags, void** out) {
  Memory& memory = state().memories.at(handle);
  if (!has_flag(memory, VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT)) report("Memory that the host cannot see is mapped");
  if (has_flag(memory, VK_MEMORY_PROPERTY_HOST_COHERENT_BIT)) {
    return real().vkMapMemory(device, handle, offset, size, flags, out);
  }
  const VkResult result = real().vkMapMemory(device, handle, 0, VK_WHOLE_SIZE, flags, out);
  if (result != VK_SUCCESS) return result;
  memory.mapped = static_cast<std::byte*>(*out);
  memory.host_copy.resize(memory.size);
  *out = memory.host_copy.data() + offset;
  return result;
}

/// Moves flushed or invalidated bytes between the host's copy and the real memory.
void exchange(VkDevice device, std::span<const VkMappedMemoryRange> ranges, bool to_device) {
  const VkDeviceSize atom = physical_of(device).limits.nonCoherentAtomSize;
  for (const VkMappedMemoryRange& range : ranges) {
    Memory& memory = state().memories.at(range.memory);
    const VkDeviceSize end = range.size == VK_WHOLE_SIZE ? memory.size : range.offset + range.size;
    if (range.offset % atom != 0 || end > memory.size || (end % atom != 0 && end != memory.size)) {
      report("Mapped bytes " + std::to_string(range.offset) + " to " + std::to_string(end) + " of " +
             std::to_string(memory.size) + " are not whole atoms of " + std::to_string(atom));
    } else if (!memory.host_copy.empty()) {
      std::byte* const host = memory.host_copy.data() + range.offset;
      std::byte* const gpu = memory.mapped + range.offset;
      std::memcpy(to_device ? gpu : host, to_device ? host : gpu, end - range.offset);
    }
  }
}

void translate(VkDevice device, VkMemoryRequirements& requirements) {
  const std::vector<std::uint32_t>& real_types = physical_of(device).real_memory_types;
  if (real_types.empty()) return;
  const std::uint32_t real_bits = std::exchange(requirements.memoryTypeBits, 0);
  for (std::size_t i = 0; i < real_types.size(); ++i) {
    requirements.memoryTypeBits |= ((real_bits >> real_types[i]) & 1U) << i;
  }
}

/// Notes who may use a new resource, and makes it exclusive where the families are made up.
template <class Info>
Sharing take_sharing(VkDevice device, Info& info) {
  Sharing sharing{info.sharingMode == VK_SHARING_MODE_EXCLUSIVE, {}};
  if (sharing.exclusive) return sharing;
  sharing.families.assign(info.pQueueFamilyIndices, info.pQueueFamilyIndices + info.queueFamilyIndexCount);
  const std::set<std::uint32_t> distinct(sharing.families.begin(), sharing.families.end());
  if (distinct.size() < 2 || distinct.size() < sharing.families.size()) report("Sharing needs distinct families");
  if (!physical_of(device).spec->families.empty()) info.sharingMode = VK_SHARING_MODE_EXCLUSIVE;
  return sharing;
}

void add_resource(const void* handle, Sharing sharing, VkDeviceSize size, VkFormat format) {
  const std::uint64_t id = ++state().last_id;
  state().resources[handle] = {id, {0, 0, size}, format};
  state().sharing[id] = std::move(sharing);
}

void bind(const void* handle, VkDeviceMemory memory, VkDeviceSize offset) {
  MemoryRange& range = state().resources.at(handle).range;
  range = {state().memories.at(memory).id, offset, offset + range.end};
}

void remove_resource(const void* handle) {
  const auto found = state().resources.find(handle);
  if (found == state().resources.end()) return;
  if (const std::string* user = state().checker.pending_use(found->second.id)) {
    report("A resource is destroyed before the host has waited for \"" + *user + "\"");
  }
  state().sharing.erase(found->second.id);
  state().resources.erase(found);
}

void hook_buffers(Functions& hooks) {
  hooks.vkCreateBuffer = [](VkDevice device, const VkBufferCreateInfo* asked, auto callbacks, VkBuffer* out) {
    VkBufferCreateInfo info = *asked;
    Sharing sharing = take_sharing(device, info);
    const VkResult result = real().vkCreateBuffer(device, &info, callbacks, out);
    if (result == VK_SUCCESS) add_resource(*out, std::move(sharing), info.size, VK_FORMAT_UNDEFINED);
    return result;
  };
  hooks.vkDestroyBuffer = [](VkDevice device, VkBuffer buffer, auto callbacks) {
    remove_resource(buffer);
    real().vkDestroyBuffer(device, buffer, callbacks);
  };
  hooks.vkBindBufferMemory = [](VkDevice device, VkBuffer buffer, VkDeviceMemory memory, VkDeviceSize offset) {
    bind(buffer, memory, offset);
    return real().vkBindBufferMemory(device, buffer, memory, offset);
  };
  hooks.vkGetBufferMemoryRequirements = [](VkDevice device, VkBuffer buffer, VkMemoryRequirements* out) {
    real().vkGetBufferMemoryRequirements(device, buffer, out);
    translate(device, *out);
  };
  hooks.vkGetBufferMemoryRequirements2 = [](VkDevice device, auto info, VkMemoryRequirements2* out) {
    real().vkGetBufferMemoryRequirements2(device, info, out);
    translate(device, out->memoryRequirements);
  };
}

void hook_images(Functions& hooks) {
  hooks.vkCreateImage = [](VkDevice device, const VkImageCreateInfo* asked, auto callbacks, VkImage* out) {
    VkImageCreateInfo info = *asked;
    Sharing sharing = take_sharing(device, info);
    const VkResult result = real().vkCreateImage(device, &info, callbacks, out);
    if (result != VK_SUCCESS) return result;
    VkMemoryRequirements requirements;
    real().vkGetImageMemoryRequirements(device, *out, &requirements);
    add_resource(*out, std::move(sharing), requirements.size, info.format);
    return result;
  };
  hooks.vkDestroyImage = [](VkDevice device, VkImage image, auto callbacks) {
    remove_resource(image);
    real().vkDestroyImage(device, image, callbacks);
  };
  hooks.vkBindImageMemory = [](VkDevice device, VkImage image, VkDeviceMemory memory, VkDeviceSize offset) {
    bind(image, memory, offset);
    return real().vkBindImageMemory(device, image, memory, offset);
  };
  hooks.vkGetImageMemoryRequirements = [](VkDevice device, VkImage image, VkMemoryRequirements* out) {
    real().vkGetImageMemoryRequirements(device, image, out);
    translate(device, *out);
  };
  hooks.vkGetImageMemoryRequirements2 = [](VkDevice device, auto info, VkMemoryRequirements2* out) {
    real().vkGetImageMemoryRequirements2(device, info, out);
    translate(device, out->memoryRequirements);
  };
  hooks.vkCreateImageView = [](VkDevice device, const VkImageViewCreateInfo* info, auto callbacks, VkImageView* out) {
    const VkResult result = real().vkCreateImageView(device, info, callbacks, out);
    if (result == VK_SUCCESS) state().resources[*out] = state().resources.at(info->image);
    return result;
  };
  hooks.vkDestroyImageView = [](VkDevice device, VkImageView view, auto callbacks) {
    state().resources.erase(view);
    real().vkDestroyImageView(device, view, callbacks);
  };
}

}  // namespace

LoggedAccess buffer_access(VkBuffer buffer, VkDeviceSize offset, VkDeviceSize size, Use use) {
  const Resource& resource = state().resources.at(buffer);
  const VkDeviceSize begin = resource.range.begin + offset;
  const VkDeviceSize end = size == VK_WHOLE_SIZE ? resource.range.end : begin + size;
  if (end > resource.range.end) report("An access runs past the end of its buffer");
  return {resource.id, {resource.range.memory, begin, end}, use};
}

LoggedAccess image_access(const void* image, Use use) {
  const Resource& resource = state().resources.at(image);
  return {resource.id, resource.range, use};
}

void hook_memory(Functions& hooks) {
  hooks.vkAllocateMemory = allocate;
  hooks.vkMapMemory = map;
  hooks.vkFreeMemory = [](VkDevice device, VkDeviceMemory memory, auto callbacks) {
    state().memories.erase(memory);
    real().vkFreeMemory(device, memory, callbacks);
  };
  hooks.vkFlushMappedMemoryRanges = [](VkDevice device, std::uint32_t count, const VkMappedMemoryRange* ranges) {
    exchange(device, {ranges, count}, true);
    const bool made_up = !physical_of(device).real_memory_types.empty();
    return made_up ? VK_SUCCESS : real().vkFlushMappedMemoryRanges(device, count, ranges);
  };
  hooks.vkInvalidateMappedMemoryRanges = [](VkDevice device, std::uint32_t count, const VkMappedMemoryRange* ranges) {
    const bool made_up = !physical_of(device).real_memory_types.empty();
    const VkResult result = made_up ? VK_SUCCESS : real().vkInvalidateMappedMemoryRanges(device, count, ranges);
    exchange(device, {ranges, count}, false);
    return result;
  };
  hook_buffers(hooks);
  hook_images(hooks);
}

}  // namespace scoria::test::fake
