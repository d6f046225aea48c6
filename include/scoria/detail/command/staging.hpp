#pragma once

// Transfers pass through mapped buffers that are cut from the pool and return to it when the device is done with them.
#include <algorithm>
#include <bit>
#include <cstddef>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>
#include <utility>

#include <scoria/detail/command/copy_team.hpp>
#include <scoria/detail/core/vector.hpp>
#include <scoria/detail/memory/buffer_record.hpp>
#include <scoria/memory/buffer.hpp>

namespace scoria::detail {

/// How much of a transfer of `total` bytes travels at a time: little, so that the host and the device overlap early,
/// but enough to hide the cost of a submission.
[[nodiscard]] inline std::size_t chunk_bytes(std::size_t total) noexcept {
  return std::clamp<std::size_t>(std::bit_floor(total / 8), std::size_t{1} << 20U, TransferTuning::chunk);
}

[[nodiscard]] inline Buffer<std::byte> stage_upload(const Device& device, std::span<const std::byte> from,
                                                    CopyTeam& team) {
  Buffer<std::byte> staged(device, from.size(), {.memory = Memory::upload, .name = "upload staging"});
  const BufferRecord& record = *staged.bytes().owner->record;
  team.copy(record.mapped(), from.data(), from.size());
  record.flush(0, from.size());
  return staged;
}

[[nodiscard]] inline Buffer<std::byte> stage_download(const Device& device, std::size_t bytes) {
  return {device, bytes, {.memory = Memory::readback, .name = "download staging"}};
}

/// Bounds the staging memory of uploads, which return before the device has read it.
class UploadThrottle {
 public:
  static constexpr std::string_view slot_name = "upload throttle";

  explicit UploadThrottle(DeviceState& device) noexcept : device_(device) {}

  /// Waits for the oldest uploads until there is room for one of `bytes`.
  void make_room(std::size_t bytes) {
    const std::size_t limit =
        std::max<std::size_t>(TransferTuning::depth * (std::min)(bytes, TransferTuning::chunk), 4U << 20U);
    for (std::unique_lock lock(mutex_); !pending_.empty() && (total_ + bytes > limit || pending_.size() >= 256);
         lock.lock()) {
      const Pending oldest = pending_[0];
      pending_.erase(0, 1);
      total_ -= oldest.bytes;
      lock.unlock();
      device_.scheduler.wait(oldest.end);
    }
  }

  void add(TimePoint end, std::size_t bytes) {
    const std::lock_guard lock(mutex_);
    pending_.push_back({end, bytes});
    total_ += bytes;
  }

 private:
  struct Pending {
    TimePoint end;
    std::size_t bytes;
  };

  DeviceState& device_;
  std::mutex mutex_;
  Vector<Pending> pending_;
  std::size_t total_ = 0;
};

/// The host's half of a download that does not block. Whoever first sees that the device's half has finished runs it.
class Delivery {
 public:
  Delivery(std::shared_ptr<BufferRecord> staged, std::span<std::byte> to) noexcept
      : staged_(std::move(staged)), to_(to) {}

  void run() {
    const std::lock_guard lock(mutex_);
    if (!staged_) return;
    staged_->invalidate(0, to_.size());
    CopyTeam(to_.size()).copy(to_.data(), staged_->mapped(), to_.size());
    staged_.reset();
  }

  void cancel() {
    const std::lock_guard lock(mutex_);
    staged_.reset();
  }

  /// Dies when the list that fills the staging buffer is released.
  class Trigger {
   public:
    explicit Trigger(std::shared_ptr<Delivery> delivery) noexcept : delivery_(std::move(delivery)) {}
    Trigger(const Trigger&) = delete;
    Trigger& operator=(const Trigger&) = delete;
    ~Trigger() { delivery_->retire(); }

   private:
    std::shared_ptr<Delivery> delivery_;
  };

 private:
  /// A list that was never submitted delivers nothing, nor does one that outlives every Event and the Device.
  void retire() noexcept {
    try {
      if (is_wanted()) run();
    } catch (...) {  // NOLINT(bugprone-empty-catch): Event::wait tries again, and can report it
    }
  }

  [[nodiscard]] bool is_wanted() {
    const std::lock_guard lock(mutex_);
    return staged_ && staged_->last_write.value != 0 && !staged_->device->scheduler.shutting_down();
  }

  std::mutex mutex_;
  std::shared_ptr<BufferRecord> staged_;
  std::span<std::byte> to_;
};

}  // namespace scoria::detail
