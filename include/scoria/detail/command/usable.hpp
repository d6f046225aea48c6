#pragma once

#include <cstdint>
#include <string_view>

#include <scoria/detail/memory/buffer_record.hpp>
#include <scoria/detail/memory/image_record.hpp>

namespace scoria::detail {

[[nodiscard]] inline std::string_view usage_name(VkBufferUsageFlags missing) noexcept {
  if ((missing & VK_BUFFER_USAGE_TRANSFER_SRC_BIT) != 0) return "VK_BUFFER_USAGE_TRANSFER_SRC_BIT";
  if ((missing & VK_BUFFER_USAGE_TRANSFER_DST_BIT) != 0) return "VK_BUFFER_USAGE_TRANSFER_DST_BIT";
  if ((missing & VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT) != 0) return "VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT";
  if ((missing & VK_BUFFER_USAGE_STORAGE_BUFFER_BIT) != 0) return "VK_BUFFER_USAGE_STORAGE_BUFFER_BIT";
  if ((missing & VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT) != 0) return "VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT";
  return "VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT";
}

[[nodiscard]] inline std::string_view image_usage_name(VkImageUsageFlags missing) noexcept {
  if ((missing & VK_IMAGE_USAGE_TRANSFER_SRC_BIT) != 0) return "VK_IMAGE_USAGE_TRANSFER_SRC_BIT";
  if ((missing & VK_IMAGE_USAGE_TRANSFER_DST_BIT) != 0) return "VK_IMAGE_USAGE_TRANSFER_DST_BIT";
  if ((missing & VK_IMAGE_USAGE_SAMPLED_BIT) != 0) return "VK_IMAGE_USAGE_SAMPLED_BIT";
  return (missing & VK_IMAGE_USAGE_STORAGE_BIT) != 0 ? "VK_IMAGE_USAGE_STORAGE_BIT" : "a usage";
}

// Every command checks its ranges, so the messages are made apart from the checks, which then inline.

[[noreturn]] inline void fail_usage(std::string_view command, const BufferRecord& buffer, VkBufferUsageFlags missing) {
  fail(ErrorKind::invalid_argument, command, ": ", buffer.label(), " lacks ", usage_name(missing),
       ". Create it with that, and say so in HostBuffer::usage.");
}

inline void check_usage(std::string_view command, const BufferRecord& buffer, VkBufferUsageFlags usage) {
  if ((usage & ~buffer.usage) != 0) fail_usage(command, buffer, usage & ~buffer.usage);
}

inline void check_usage(std::string_view command, const ImageRecord& image, VkImageUsageFlags usage) {
  if ((usage & ~image.usage) != 0) {
    fail(ErrorKind::invalid_argument, command, ": ", image.label(), " lacks ", image_usage_name(usage & ~image.usage),
         ". Create it with that, in a format that allows it.");
  }
}

template <class Record>
[[noreturn]] void fail_home(std::string_view command, const Record& record, const DeviceState* device,
                            std::uint32_t family) {
  if (record.device != device) {
    fail(ErrorKind::invalid_argument, command, ": ", record.label(), " belongs to another Device. Copy it over first.");
  }
  fail(ErrorKind::invalid_argument, command, ": ", record.label(), " is exclusive to queue family ",
       record.family.value_or(family), ", but this list is for family ", family, ".");
}

/// Refuses a buffer or an image that a list for this device and family cannot use.
template <class Record>
void check_home(std::string_view command, const Record& record, const DeviceState* device, std::uint32_t family) {
  if (record.device != device || record.family.value_or(family) != family) fail_home(command, record, device, family);
}

/// Refuses a range that `command` cannot use in a list for this device and family.
inline void check_range(std::string_view command, const ByteRange& range, VkBufferUsageFlags usage,
                        const DeviceState* device, std::uint32_t family) {
  if (range.owner == nullptr) return check_not_moved_from(command, range);
  check_home(command, *range.owner->record, device, family);
  check_usage(command, *range.owner->record, usage);
}

[[noreturn]] inline void fail_foreign_scratch(std::string_view command, const ImageRecord& image) {
  fail(ErrorKind::invalid_argument, command, ": ", image.label(),
       " is scratch of another list. Use an ordinary Image to pass data between lists.");
}

}  // namespace scoria::detail
