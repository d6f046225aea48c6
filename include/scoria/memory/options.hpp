#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include <scoria/device/allocator.hpp>

namespace scoria {

struct BufferOptions {
  Memory memory = Memory::device;
  /// Added to storage, uniform, indirect, transfer and device-address use, which every buffer has.
  VkBufferUsageFlags usage = 0;
  /// For messages and debuggers.
  std::string name = {};
};

/// Describes a buffer that the host made and bound to memory.
struct HostBuffer {
  /// What it was created with. Dispatchers such as the sort need the device address.
  VkBufferUsageFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT |
                             VK_BUFFER_USAGE_TRANSFER_SRC_BIT | VK_BUFFER_USAGE_TRANSFER_DST_BIT;
  /// Where the elements start, in bytes.
  VkDeviceSize offset = 0;
  /// Whether it is shared between the families of all the device's queues. If not, it stays on `family`.
  bool concurrent = false;
  /// By default that of the device's first queue.
  std::optional<std::uint32_t> family = {};
  /// Freed with the buffer by `adopt`; `wrap` ignores it.
  VkDeviceMemory memory = VK_NULL_HANDLE;
  std::string name = {};
};

struct ImageOptions {
  /// By default `texel_format<Texel>`. Another must have texels of the same size.
  VkFormat format = VK_FORMAT_UNDEFINED;
  /// By default storage and sampling, as far as the device allows them for the format. Transfers are always added.
  VkImageUsageFlags usage = 0;
  std::uint32_t layers = 1;
  std::uint32_t levels = 1;
  /// For messages and debuggers.
  std::string name = {};
};

/// Describes an optimally tiled image of one sample that the host made and bound to memory.
struct HostImage {
  /// By default `texel_format<Texel>`.
  VkFormat format = VK_FORMAT_UNDEFINED;
  /// What it was created with.
  VkImageUsageFlags usage = VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT |
                            VK_IMAGE_USAGE_TRANSFER_DST_BIT;
  std::uint32_t layers = 1;
  std::uint32_t levels = 1;
  /// The layout in which every list finds it and leaves it. A list that discards it first may find it in any.
  VkImageLayout layout = VK_IMAGE_LAYOUT_GENERAL;
  /// Whether it is shared between the families of all the device's queues. If not, it stays on `family`.
  bool concurrent = false;
  /// By default that of the device's first queue.
  std::optional<std::uint32_t> family = {};
  /// Freed with the image by `adopt`; `wrap` ignores it.
  VkDeviceMemory memory = VK_NULL_HANDLE;
  std::string name = {};
};

struct SamplerOptions {
  /// Between texels, and between mip levels.
  VkFilter filter = VK_FILTER_NEAREST;
  VkSamplerAddressMode address = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
  VkBorderColor border = VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK;
  /// Coordinates count texels instead of running from 0 to 1. For one level and layer of a 1-D or 2-D image.
  bool unnormalized = false;
  std::string name = {};
};

}  // namespace scoria
