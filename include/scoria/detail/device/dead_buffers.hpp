#pragma once

#include <algorithm>
#include <atomic>
#include <cstdint>
#include <memory>
#include <utility>

#include <scoria/detail/core/handle.hpp>
#include <scoria/detail/core/vector.hpp>

namespace scoria::detail {

struct DeadBuffer {
  std::shared_ptr<void> memory;
  Handle<VkBuffer> buffer;
};

/// MoltenVK gives Metal every buffer that has an address with each submission, and the device is lost if one of them
/// is destroyed while that runs. So there buffers wait here for a moment when no queue has work.
///
/// Guarded by the device's submission lock, but for the two questions.
class DeadBuffers {
 public:
  [[nodiscard]] bool empty() const noexcept { return weight_ == 0; }
  /// Whether it is worth waiting for the queues.
  [[nodiscard]] bool is_full() const noexcept { return weight_ > most_weight; }

  /// The queues are too busy to wait for, until as much has come again.
  void put_off() noexcept { weight_ = (std::min)(weight_.load(), least_weight); }

  void add(DeadBuffer&& dead, VkDeviceSize bytes) {
    all_.reserve(all_.size() + 1);
    all_.push_back(std::move(dead));
    weight_ += (std::max)(bytes, least_weight);
  }

  /// Returns their memory, to be freed outside the lock: the allocator may be the host's.
  [[nodiscard]] Vector<DeadBuffer> destroy() noexcept {
    for (DeadBuffer& dead : all_) dead.buffer = {};
    weight_ = 0;
    return std::move(all_);
  }

 private:
  static constexpr VkDeviceSize most_weight = VkDeviceSize{256} << 20U;
  /// A small buffer, too, lengthens each submission.
  static constexpr VkDeviceSize least_weight = most_weight / 1024;

  Vector<DeadBuffer> all_;
  std::atomic<VkDeviceSize> weight_ = 0;
};

}  // namespace scoria::detail
