#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include <scoria/detail/command/generated/copy_words.hpp>
#include <scoria/detail/memory/buffer_record.hpp>
#include <scoria/detail/pipeline/pipeline.hpp>
#include <scoria/memory/span.hpp>

namespace scoria::detail {

/// Copies with a shader. On an H100 vkCmdCopyBuffer reaches under a third of the bandwidth that vkCmdFillBuffer does.
class BulkCopy {
 public:
  static constexpr std::string_view slot_name = "bulk copy";

  explicit BulkCopy(const DeviceState& device)
      : device_(device), pipeline_(device, spirv::copy_words, {.name = "copy", .constants = {{0, threads}}}) {}

  /// Whether `range` is large, made of whole words, and in a GPU's own memory.
  [[nodiscard]] static bool suits(const ByteRange& range) noexcept {
    if (range.size < smallest_bytes || range.address() == 0 || (range.address() | range.size) % 4 != 0) return false;
    const BufferRecord& buffer = *range.owner->record;
    return buffer.mapped() == nullptr && buffer.device->info().type != DeviceType::cpu;
  }

  void record(VkCommandBuffer buffer, VkDeviceAddress from, const ByteRange& to) const noexcept {
    const VkDeviceSize most =
        std::min<VkDeviceSize>(device_.info().limits.maxComputeWorkGroupCount[0] * group_bytes, 1U << 30U);
    pipeline_.bind(device_.vk, buffer);
    for (VkDeviceSize done = 0; done < to.size; done += most) {
      const VkDeviceSize bytes = (std::min)(most, to.size - done);
      const Parameters parameters{to.address() + done, from + done, static_cast<std::uint32_t>(bytes / 4)};
      pipeline_.push(device_.vk, buffer, &parameters);
      device_.vk.vkCmdDispatch(buffer, static_cast<std::uint32_t>(divide_up(bytes, group_bytes)), 1, 1);
    }
  }

 private:
  struct Parameters {
    VkDeviceAddress to;
    VkDeviceAddress from;
    std::uint32_t words;
  };

  static constexpr std::uint32_t threads = 128;
  static constexpr VkDeviceSize group_bytes = VkDeviceSize{16} * threads;
  static constexpr VkDeviceSize smallest_bytes = VkDeviceSize{1} << 20U;

  const DeviceState& device_;
  Pipeline pipeline_;
};

}  // namespace scoria::detail
