#pragma once

#include <algorithm>
#include <atomic>
#include <bit>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include <scoria/detail/core/int_map.hpp>
#include <scoria/detail/core/shared.hpp>
#include <scoria/detail/device/resource.hpp>
#include <scoria/detail/memory/format.hpp>
#include <scoria/detail/memory/owned_allocation.hpp>
#include <scoria/device/device.hpp>
#include <scoria/memory/extent.hpp>
#include <scoria/memory/options.hpp>

namespace scoria::detail {

/// A VkImage, its memory and its views. Work in flight holds these, not the Image.
struct ImageRecord : Resource {
  DeviceState* device = nullptr;
  /// Shared by the scratch images of one list.
  std::shared_ptr<OwnedAllocation> allocation;
  Handle<VkDeviceMemory> adopted_memory;
  Handle<VkImage> image;
  const FormatInfo* format = nullptr;
  VkFormatFeatureFlags features = 0;
  Extent extent;
  std::uint32_t layers = 1;
  std::uint32_t levels = 1;
  VkImageUsageFlags usage = 0;
  VkImageLayout resting_layout = VK_IMAGE_LAYOUT_GENERAL;
  /// True until a submission has taken it from the undefined layout to the resting one.
  std::atomic<bool> fresh = false;
  /// Its memory is one list's, and no other list may use it.
  bool scratch = false;
  /// The one queue family that may use it, if it is exclusive.
  std::optional<std::uint32_t> family;
  std::string name;

  [[nodiscard]] std::string label() const { return name.empty() ? "an image" : concat("image \"", name, "\""); }

  [[nodiscard]] VkImageSubresourceRange whole() const noexcept {
    return {VK_IMAGE_ASPECT_COLOR_BIT, 0, levels, 0, layers};
  }

  /// Made at first use; lives as long as the image.
  [[nodiscard]] VkImageView view(const VkImageSubresourceRange& range, bool arrayed) {
    const std::lock_guard lock(views_mutex_);
    // An image has at most 32 levels, and no device's have 2^25 layers.
    const std::uint64_t layer_key = std::uint64_t{range.baseArrayLayer} << 25U | range.layerCount;
    Handle<VkImageView>& found =
        views_[layer_key << 13U | range.baseMipLevel << 7U | range.levelCount << 1U | (arrayed ? 1U : 0U)];
    if (!found) {
      VkImageViewCreateInfo info{};
      info.sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO;
      info.image = image.get();
      const std::uint32_t first_type = arrayed ? VK_IMAGE_VIEW_TYPE_1D_ARRAY : VK_IMAGE_VIEW_TYPE_1D;
      info.viewType = static_cast<VkImageViewType>(first_type + extent.rank - 1);
      info.format = format->format;
      info.subresourceRange = range;
      found = device->create(device->vk.vkCreateImageView, device->vk.vkDestroyImageView, info, "vkCreateImageView");
    }
    return found.get();
  }

 private:
  std::mutex views_mutex_;
  IntMap<Handle<VkImageView>> views_;
};

/// What an Image and its views share: the record, and the device that must outlive it.
struct ImageOwner {
  Device device;
  std::shared_ptr<ImageRecord> record;
  /// While a scratch image has this, its list gives the memory to no other.
  std::shared_ptr<void> lease = {};
};

inline void check_shape(const ImageRecord& image) {
  const Extent& extent = image.extent;
  if (extent.width == 0 || extent.height == 0 || extent.depth == 0 || image.layers == 0 || image.levels == 0) {
    fail(ErrorKind::invalid_argument, "Vulkan has no empty images, but ", image.label(), " is ", describe(extent),
         " with ", image.layers, " layers and ", image.levels, " levels.");
  }
  if (extent.rank < 1 || extent.rank > 3 || (extent.rank < 2 && extent.height != 1) ||
      (extent.rank < 3 && extent.depth != 1)) {
    fail(ErrorKind::invalid_argument, "The extent of ", image.label(), " has rank ", extent.rank, " but is ",
         extent.width, " x ", extent.height, " x ", extent.depth, ". Build it from one, two or three lengths.");
  }
  if (extent.rank == 3 && image.layers != 1) {
    fail(ErrorKind::invalid_argument, "A 3-D image has one layer, but ", image.label(), " asks for ", image.layers,
         ".");
  }
  const auto chain = static_cast<std::uint32_t>(std::bit_width(extent.width | extent.height | extent.depth));
  if (image.levels > chain) {
    fail(ErrorKind::invalid_argument, "An image of ", describe(extent), " has at most ", chain, " levels, but ",
         image.label(), " asks for ", image.levels, ".");
  }
}

/// A record with no VkImage yet.
[[nodiscard]] inline std::shared_ptr<ImageRecord> describe_image(DeviceState& device, const Extent& extent,
                                                                 const ImageOptions& options) {
  auto record = new_shared<ImageRecord>();
  record->device = &device;
  record->name = options.name;
  record->format = &format_info(options.format);
  record->extent = extent;
  record->layers = options.layers;
  record->levels = options.levels;
  record->usage = options.usage;
  check_shape(*record);
  VkFormatProperties properties{};
  device.physical.functions().vkGetPhysicalDeviceFormatProperties(device.physical.handle(), options.format,
                                                                  &properties);
  record->features = properties.optimalTilingFeatures;
  return record;
}

[[nodiscard]] inline VkImageUsageFlags shader_usage(VkFormatFeatureFlags features) noexcept {
  return ((features & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT) != 0 ? VkImageUsageFlags{VK_IMAGE_USAGE_STORAGE_BIT} : 0) |
         ((features & VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT) != 0 ? VkImageUsageFlags{VK_IMAGE_USAGE_SAMPLED_BIT} : 0);
}

[[noreturn]] inline void fail_format(const ImageRecord& image) {
  const VkImageUsageFlags allowed = shader_usage(image.features);
  const bool stores = (allowed & VK_IMAGE_USAGE_STORAGE_BIT) != 0;
  const bool samples = (allowed & VK_IMAGE_USAGE_SAMPLED_BIT) != 0;
  fail(ErrorKind::unsupported, "\"", image.device->info().name, "\" has no ", image.extent.rank, "-D images of ",
       image.format->name, " with usage ", image.usage, ". For that format it allows ",
       stores && samples ? "storage and sampling"
       : stores          ? "only storage"
       : samples         ? "only sampling"
                         : "no use in shaders",
       ". Change the usage, or take a format that every device has, such as VK_FORMAT_R8G8B8A8_UNORM or "
       "VK_FORMAT_R32G32B32A32_SFLOAT.");
}

inline void check_support(const ImageRecord& image, const VkImageCreateInfo& info) {
  const PhysicalDevice& physical = image.device->physical;
  const VkImageUsageFlags in_shaders = info.usage & (VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT);
  if (image.features == 0 || (in_shaders & ~shader_usage(image.features)) != 0) fail_format(image);
  VkImageFormatProperties most{};
  const VkResult result = physical.functions().vkGetPhysicalDeviceImageFormatProperties(
      physical.handle(), info.format, info.imageType, info.tiling, info.usage, 0, &most);
  if (result == VK_ERROR_FORMAT_NOT_SUPPORTED) fail_format(image);
  check(result, "vkGetPhysicalDeviceImageFormatProperties");
  Extent largest(most.maxExtent.width, most.maxExtent.height, most.maxExtent.depth);
  largest.rank = image.extent.rank;
  const VkDeviceSize most_bytes = (std::min)(most.maxResourceSize, physical.info().largest_allocation);
  const VkExtent3D& size = info.extent;
  if (size.width > largest.width || size.height > largest.height || size.depth > largest.depth ||
      image.layers > most.maxArrayLayers || image.levels > most.maxMipLevels ||
      VkDeviceSize{size.width} * size.height > most_bytes / image.format->bytes / size.depth / image.layers) {
    fail(ErrorKind::unsupported, "The size of ", image.label(), " is ", describe(image.extent), " with ", image.layers,
         " layers and ", image.levels, " levels, but for ", image.format->name, ", \"", physical.info().name,
         "\" allows at most ", describe(largest), ", ", most.maxArrayLayers, " layers, ", most.maxMipLevels,
         " levels and ", most_bytes, " bytes. Split the data.");
  }
}

[[nodiscard]] inline VkImageCreateInfo create_info(const ImageRecord& image) noexcept {
  VkImageCreateInfo info{};
  info.sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO;
  info.imageType = static_cast<VkImageType>(image.extent.rank - 1);
  info.format = image.format->format;
  info.extent = {image.extent.width, image.extent.height, image.extent.depth};
  info.mipLevels = image.levels;
  info.arrayLayers = image.layers;
  info.samples = VK_SAMPLE_COUNT_1_BIT;
  info.tiling = VK_IMAGE_TILING_OPTIMAL;
  info.usage = image.usage;
  return info;
}

/// An image without memory.
[[nodiscard]] inline std::shared_ptr<ImageRecord> create_unbound_image(DeviceState& device, const Extent& extent,
                                                                       const ImageOptions& options) {
  std::shared_ptr<ImageRecord> record = describe_image(device, extent, options);
  if (record->usage == 0) record->usage = shader_usage(record->features);
  record->usage |= VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT;
  VkImageCreateInfo info = create_info(*record);
  if (device.families.size() > 1) {
    info.sharingMode = VK_SHARING_MODE_CONCURRENT;
    info.queueFamilyIndexCount = static_cast<std::uint32_t>(device.families.size());
    info.pQueueFamilyIndices = device.families.data();
  }
  check_support(*record, info);
  record->image = device.create(device.vk.vkCreateImage, device.vk.vkDestroyImage, info, "vkCreateImage");
  device.set_name(VK_OBJECT_TYPE_IMAGE, record->image.get(), options.name);
  return record;
}

[[nodiscard]] inline AllocationRequest memory_request(const ImageRecord& image) {
  AllocationRequest request{.image = true};
  image.device->vk.vkGetImageMemoryRequirements(image.device->handle.get(), image.image.get(), &request.requirements);
  return request;
}

inline void bind_memory(ImageRecord& image, std::shared_ptr<OwnedAllocation> allocation, VkDeviceSize offset = 0) {
  image.allocation = std::move(allocation);
  const Allocation& memory = image.allocation->get();
  if (image.device->allocator->bind_image(memory, image.image.get(), offset)) return;
  check(image.device->vk.vkBindImageMemory(image.device->handle.get(), image.image.get(), memory.memory,
                                           memory.offset + offset),
        "vkBindImageMemory");
}

[[nodiscard]] inline std::shared_ptr<ImageRecord> create_image(DeviceState& device, const Extent& extent,
                                                               const ImageOptions& options) {
  std::shared_ptr<ImageRecord> record = create_unbound_image(device, extent, options);
  bind_memory(*record, new_shared<OwnedAllocation>(device, memory_request(*record)));
  record->fresh = true;
  return record;
}

inline void check_layout(VkImageLayout layout) {
  if (layout == VK_IMAGE_LAYOUT_UNDEFINED || layout == VK_IMAGE_LAYOUT_PREINITIALIZED) {
    fail(ErrorKind::invalid_argument,
         "An image cannot return to the undefined or preinitialized layout. Name another, and call Commands::discard "
         "to drop its contents.");
  }
}

[[nodiscard]] inline std::shared_ptr<ImageRecord> host_image(DeviceState& device, VkImage image, const Extent& extent,
                                                             const HostImage& host, bool owned) {
  if (image == VK_NULL_HANDLE) fail(ErrorKind::invalid_argument, "The host's VkImage is null.");
  check_layout(host.layout);
  auto record = describe_image(device, extent, {host.format, host.usage, host.layers, host.levels, host.name});
  // The host may have made it in ways that Scoria cannot see, so only a size past the general limits is in doubt.
  const VkPhysicalDeviceLimits& limits = device.info().limits;
  const std::uint32_t longest = extent.rank == 1   ? limits.maxImageDimension1D
                                : extent.rank == 2 ? limits.maxImageDimension2D
                                                   : limits.maxImageDimension3D;
  if ((std::max)({extent.width, extent.height, extent.depth}) > longest || host.layers > limits.maxImageArrayLayers) {
    check_support(*record, create_info(*record));
  }
  record->resting_layout = host.layout;
  if (!host.concurrent) record->family = host.family.value_or(device.families.front());
  record->image = owned ? device.own(image, device.vk.vkDestroyImage) : Handle<VkImage>(image);
  if (owned) record->adopted_memory = device.own(host.memory, device.vk.vkFreeMemory);
  return record;
}

}  // namespace scoria::detail
