#pragma once

#include <algorithm>
#include <cstdint>
#include <string_view>

#include <scoria/command/generated/copy_or_fill.hpp>
#include <scoria/memory/span.hpp>
#include <scoria/pipeline/pipeline.hpp>

namespace scoria::detail {

/// Copies and fills with a shader. On an H100 vkCmdCopyBuffer reaches under a third of the memory's bandwidth.
class BulkCopy {
 public:
  static constexpr std::string_view slot_name = "bulk copy";

  explicit BulkCopy(const DeviceState& device)
      : device_(device),
        pipeline_(device, spirv::copy_or_fill, {.name = "copy or fill", .constants = {{0, threads}}}) {}

  /// Whether `range` is large, made of whole words, and in a GPU's own memory.
  [[nodiscard]] static bool suits(const ByteRange& range) noexcept {
    if (range.size < smallest_bytes || range.address() == 0 || (range.address() | range.size) % 4 != 0) return false;
    const BufferRecord& buffer = *range.owner->record;
    return buffer.mapped() == nullptr && buffer.device->info().type != DeviceType::cpu;
  }

  /// Fills with `value` if `from` is the address of `to`.
  void record(VkCommandBuffer buffer, VkDeviceAddress from, const ByteRange& to, std::uint32_t value) const noexcept {
    const VkDeviceSize most =
        std::min<VkDeviceSize>(device_.info().limits.maxComputeWorkGroupCount[0] * group_bytes, 1U << 30U);
    for (VkDeviceSize done = 0; done < to.size; done += most) {
      const VkDeviceSize bytes = (std::min)(most, to.size - done);
      const Parameters parameters{to.address() + done, from + done, static_cast<std::uint32_t>(bytes / 4), value};
      pipeline_.bind(device_.vk, buffer, &parameters);
      device_.vk.vkCmdDispatch(buffer, static_cast<std::uint32_t>(divide_up(bytes, group_bytes)), 1, 1);
    }
  }

 private:
  struct Parameters {
    VkDeviceAddress to;
    VkDeviceAddress from;
    std::uint32_t words;
    std::uint32_t value;
  };

  static constexpr std::uint32_t threads = 128;
  static constexpr VkDeviceSize group_bytes = VkDeviceSize{16} * threads;
  static constexpr VkDeviceSize smallest_bytes = VkDeviceSize{1} << 20U;

  const DeviceState& device_;
  Pipeline pipeline_;
};

}  // namespace scoria::detail
