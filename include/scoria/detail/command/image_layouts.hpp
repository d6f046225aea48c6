#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <span>
#include <string_view>

#include <scoria/detail/command/hazards.hpp>
#include <scoria/detail/command/recording.hpp>
#include <scoria/detail/core/index_table.hpp>
#include <scoria/detail/core/vector.hpp>
#include <scoria/detail/memory/image_record.hpp>

namespace scoria::detail {

/// What one list has done to an image so far. The whole image has one layout; hazards go by level and layer.
struct ImageState {
  const ImageRecord* record = nullptr;
  VkImageLayout layout = VK_IMAGE_LAYOUT_UNDEFINED;
  RangeHistory history = {};

  [[nodiscard]] Serial latest_conflict(const ImageAccess& use) const noexcept {
    Serial latest = 0;
    each_level(use, [&](VkDeviceSize begin, VkDeviceSize end) {
      latest = (std::max)(latest, history.latest_conflict(begin, end, use.access));
    });
    return latest;
  }

  void note(const ImageAccess& use, Serial command) {
    each_level(use, [&](VkDeviceSize begin, VkDeviceSize end) { history.note(begin, end, use.access, command); });
  }

 private:
  template <class Visit>
  static void each_level(const ImageAccess& use, Visit visit) {
    const VkImageSubresourceRange& range = use.image->subresources();
    for (VkDeviceSize level = range.baseMipLevel; level < range.baseMipLevel + range.levelCount; ++level) {
      const VkDeviceSize begin = level << 32U | range.baseArrayLayer;
      visit(begin, begin + range.layerCount);
    }
  }
};

/// By handle, since a host may wrap one VkImage several times.
class ImageStates {
 public:
  [[nodiscard]] const ImageState* find(const ImageRecord& image) const noexcept {
    const std::size_t found = index_.find(image.image.get());
    return found != IndexTable::absent ? &states_[found] : nullptr;
  }

  /// Finds it, or starts it in its resting layout.
  ImageState& add(const ImageRecord& image) {
    if (const std::size_t found = index_.find(image.image.get()); found != IndexTable::absent) return states_[found];
    states_.push_back({&image, image.resting_layout});
    index_.insert(image.image.get(), states_.size() - 1);
    return states_.back();
  }

  [[nodiscard]] std::span<ImageState> all() noexcept { return states_; }

 private:
  IndexTable index_;
  Vector<ImageState> states_;
};

/// The usage without which an image may not have `layout`.
[[nodiscard]] inline VkImageUsageFlags usage_for(VkImageLayout layout) noexcept {
  if (layout == VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL) return VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
  if (layout == VK_IMAGE_LAYOUT_TRANSFER_DST_OPTIMAL) return VK_IMAGE_USAGE_TRANSFER_DST_BIT;
  if (layout == VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL) return VK_IMAGE_USAGE_SAMPLED_BIT;
  if (layout == VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL) return VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
  return 0;
}

[[nodiscard]] inline bool has_other_layout(const ImageAccess& use, std::span<const ImageAccess> all) noexcept {
  return std::any_of(all.begin(), all.end(), [&](const ImageAccess& other) {
    return other.layout != use.layout && other.image != nullptr && other.image->handle() == use.image->handle();
  });
}

inline void check_access(std::string_view command, const ImageAccess& use, std::span<const ImageAccess> all) {
  if (use.image == nullptr) fail(ErrorKind::invalid_argument, command, ": an ImageAccess has no image.");
  check_layout(use.layout);
  if (use.layout != VK_IMAGE_LAYOUT_GENERAL && has_other_layout(use, all)) {
    fail(ErrorKind::invalid_argument, command, ": ", use.image->record()->label(),
         " is needed in two layouts at once. Use the general one.");
  }
}

/// Changes of layout, gathered into one barrier.
class Transitions {
 public:
  void add(const ImageRecord& image, VkImageLayout from, VkImageLayout to) {
    barriers_.push_back({VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER, nullptr, 0, 0, from, to, VK_QUEUE_FAMILY_IGNORED,
                         VK_QUEUE_FAMILY_IGNORED, image.image.get(), image.whole()});
  }

  /// Records them after all earlier commands of `scope` and before all later ones. The barrier covers all memory,
  /// since an earlier image may have had the same.
  void flush(const DeviceFunctions& vk, VkCommandBuffer buffer, const Scope& scope) noexcept {
    if (barriers_.empty()) return;
    for (VkImageMemoryBarrier& barrier : barriers_) barrier.srcAccessMask = barrier.dstAccessMask = scope.access;
    const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, scope.access, scope.access};
    vk.vkCmdPipelineBarrier(buffer, scope.stages, scope.stages, 0, 1, &memory, 0, nullptr,
                            static_cast<std::uint32_t>(barriers_.size()), barriers_.data());
    barriers_.clear();
  }

 private:
  Vector<VkImageMemoryBarrier> barriers_;
};

/// Takes new images to their resting layout just before the first list that uses them runs. The list itself cannot:
/// it may be replayed, or submitted after one that was recorded later.
class ImageInitializer {
 public:
  static constexpr std::string_view slot_name = "image initializer";

  explicit ImageInitializer(DeviceState& device) noexcept : device_(device) {}

  void initialize(std::uint32_t queue, std::span<const std::shared_ptr<ImageRecord>> images) {
    const std::lock_guard lock(mutex_);
    Transitions transitions;
    Vector<ResourceUse> uses;
    for (const auto& image : images) {
      if (!image->fresh) continue;
      transitions.add(*image, VK_IMAGE_LAYOUT_UNDEFINED, image->resting_layout);
      uses.push_back({image.get(), true});
    }
    if (uses.empty()) return;
    const std::shared_ptr<Recording> list = begin_recording(device_, device_.scheduler.timeline(queue).queue.family,
                                                            VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
    for (const auto& image : images) list->retained.push_back(image);
    transitions.flush(device_.vk, list->buffer.handle, {});
    check(device_.vk.vkEndCommandBuffer(list->buffer.handle), "vkEndCommandBuffer");
    device_.scheduler.submit(queue, {.commands = list->buffer.handle, .uses = uses, .held = list});
    for (const auto& image : images) image->fresh = false;
  }

 private:
  DeviceState& device_;
  std::mutex mutex_;
};

inline void initialize_images(DeviceState& device, std::uint32_t queue, const Recording& list) {
  if (!list.fresh_images.empty()) device.slot<ImageInitializer>().initialize(queue, list.fresh_images);
}

[[nodiscard]] inline std::uint32_t first_queue_of(const Scheduler& scheduler, std::uint32_t family) noexcept {
  std::uint32_t queue = 0;
  while (scheduler.timeline(queue).queue.family != family) ++queue;
  return queue;
}

}  // namespace scoria::detail
