#pragma once

#include <array>
#include <memory>
#include <mutex>

#include <scoria/memory/buffer_record.hpp>

namespace scoria::detail {

/// A ring of mapped buffers through which the transfers in one direction pass, however large they are.
template <Memory Kind>
class Staging {
 public:
  static constexpr std::string_view slot_name = Kind == Memory::upload ? "upload staging" : "download staging";
  static constexpr std::size_t chunk_count = 4;
  static constexpr VkDeviceSize chunk_bytes = VkDeviceSize{2} << 20U;

  explicit Staging(DeviceState& device) noexcept : device_(device) {}

  /// The chunk used longest ago, once the device is done with it. The caller holds `mutex`.
  [[nodiscard]] const std::shared_ptr<BufferRecord>& next_chunk() {
    std::shared_ptr<BufferRecord>& chunk = chunks_[next_++ % chunk_count];
    if (!chunk) chunk = create_buffer(device_, chunk_bytes, {.memory = Kind, .name = std::string(slot_name)});
    device_.scheduler.wait_for_host(*chunk, true);
    return chunk;
  }

  std::mutex mutex;

 private:
  DeviceState& device_;
  std::array<std::shared_ptr<BufferRecord>, chunk_count> chunks_;
  std::size_t next_ = 0;
};

}  // namespace scoria::detail
