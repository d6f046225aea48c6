#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <unordered_map>
#include <unordered_set>

#include <scoria/command/access.hpp>
#include <scoria/command/hazards.hpp>
#include <scoria/command/image_layouts.hpp>
#include <scoria/command/recording.hpp>
#include <scoria/device/selection.hpp>

namespace scoria::detail {

/// Follows what the commands of one list touch: it keeps those things alive, and records the barriers they need.
class Tracker {
 public:
  Tracker(DeviceState& device, Recording& recording) noexcept
      : device_(&device),
        recording_(&recording),
        scope_(BarrierPlanner::all_uses(can_compute(device.info().queue_families[recording.buffer.family]))) {}

  /// Refuses a range that this list cannot use.
  void check_usable(std::string_view command, const ByteRange& range, VkBufferUsageFlags usage) const {
    if (range.owner == nullptr) return;
    const BufferRecord& buffer = *range.owner->record;
    check_home(command, buffer);
    if ((usage & ~buffer.usage) != 0) {
      fail(ErrorKind::invalid_argument, command, ": ", buffer.label(), " lacks ", usage_name(usage & ~buffer.usage),
           ". Create it with that, and say so in HostBuffer::usage.");
    }
  }

  void check_usable(std::string_view command, const ImageView& view, VkImageUsageFlags usage) const {
    const ImageRecord& image = *view.record();
    check_home(command, image);
    if (image.scratch && images_.find(image) == nullptr) {
      fail(ErrorKind::invalid_argument, command, ": ", image.label(),
           " is scratch of another list. Use an ordinary Image to pass data between lists.");
    }
    if ((usage & ~image.usage) != 0) {
      fail(ErrorKind::invalid_argument, command, ": ", image.label(), " lacks ", image_usage_name(usage & ~image.usage),
           ". Create it with that, in a format that allows it.");
    }
  }

  /// Records the barrier, if any, that a command with these accesses needs.
  void order(std::span<const BufferAccess> accesses, std::span<const ImageAccess> images) {
    touched_.clear();
    for (const BufferAccess& use : accesses) {
      if (use.range.size == 0) continue;
      RangeHistory& history = history_of(use);
      planner_.require(use.stage, history.latest_conflict(use.range.offset, end_of(use), use.access));
      touched_.emplace_back(&history, &use);
    }
    if (!images.empty()) order_images(images);
    for (const auto& [history, use] : touched_) {
      history->note(use->range.offset, end_of(*use), use->access, planner_.next_command());
    }
    if (const std::optional<Barrier> needed = planner_.advance()) barrier(needed->before, needed->after);
  }

  void barrier(const Scope& before, const Scope& after) const noexcept {
    const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, before.access, after.access};
    device_->vk.vkCmdPipelineBarrier(recording_->buffer.handle, before.stages, after.stages, 0, 1, &memory, 0, nullptr,
                                     0, nullptr);
  }

  template <class T>
  void retain(const std::shared_ptr<T>& object) {
    if (object.get() == last_retained_) return;
    if (!retained_.contains(object.get())) {
      recording_->retained.push_back(object);
      retained_.insert(object.get());
    }
    last_retained_ = object.get();
  }

  /// Keeps a resource alive and orders this list against its uses on other queues.
  template <std::derived_from<Resource> Record>
  void use(const std::shared_ptr<Record>& record, bool writes) {
    note_use(entry_of(record), writes);
  }

  [[nodiscard]] VkImageLayout layout(const ImageRecord& image) const noexcept {
    const ImageState* state = images_.find(image);
    return state != nullptr ? state->layout : image.resting_layout;
  }

  void transition(const std::shared_ptr<ImageRecord>& image, VkImageLayout layout) {
    use_in_layout(image, layout, false);
    transitions_.flush(device_->vk, recording_->buffer.handle, scope_);
  }

  /// The next use then starts from the undefined layout.
  void discard(const std::shared_ptr<ImageRecord>& image) {
    use_in_layout(image, layout(*image), true).layout = VK_IMAGE_LAYOUT_UNDEFINED;
  }

  void restore_layouts() {
    for (auto& entry : images_.all()) {
      ImageState& state = entry.second;
      if (state.record->scratch || state.layout == state.record->resting_layout) continue;
      transitions_.add(*state.record, state.layout, state.record->resting_layout);
      state.layout = state.record->resting_layout;
    }
    transitions_.flush(device_->vk, recording_->buffer.handle, scope_);
  }

  [[nodiscard]] bool writes_mapped_memory() const noexcept { return writes_mapped_memory_; }

 private:
  struct Entry {
    std::size_t use = 0;
    RangeHistory* history = nullptr;
  };

  static VkDeviceSize end_of(const BufferAccess& use) noexcept { return use.range.offset + use.range.size; }

  static std::string_view usage_name(VkBufferUsageFlags missing) noexcept {
    if ((missing & VK_BUFFER_USAGE_TRANSFER_SRC_BIT) != 0) return "VK_BUFFER_USAGE_TRANSFER_SRC_BIT";
    if ((missing & VK_BUFFER_USAGE_TRANSFER_DST_BIT) != 0) return "VK_BUFFER_USAGE_TRANSFER_DST_BIT";
    if ((missing & VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT) != 0) return "VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT";
    if ((missing & VK_BUFFER_USAGE_STORAGE_BUFFER_BIT) != 0) return "VK_BUFFER_USAGE_STORAGE_BUFFER_BIT";
    if ((missing & VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT) != 0) return "VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT";
    return "VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT";
  }

  static std::string_view image_usage_name(VkImageUsageFlags missing) noexcept {
    if ((missing & VK_IMAGE_USAGE_TRANSFER_SRC_BIT) != 0) return "VK_IMAGE_USAGE_TRANSFER_SRC_BIT";
    if ((missing & VK_IMAGE_USAGE_TRANSFER_DST_BIT) != 0) return "VK_IMAGE_USAGE_TRANSFER_DST_BIT";
    if ((missing & VK_IMAGE_USAGE_SAMPLED_BIT) != 0) return "VK_IMAGE_USAGE_SAMPLED_BIT";
    return (missing & VK_IMAGE_USAGE_STORAGE_BIT) != 0 ? "VK_IMAGE_USAGE_STORAGE_BIT" : "a usage";
  }

  template <class Record>
  void check_home(std::string_view command, const Record& record) const {
    if (record.device != device_) {
      fail(ErrorKind::invalid_argument, command, ": ", record.label(),
           " belongs to another Device. Copy it over first.");
    }
    if (record.family && *record.family != recording_->buffer.family) {
      fail(ErrorKind::invalid_argument, command, ": ", record.label(), " is exclusive to queue family ", *record.family,
           ", but this list is for family ", recording_->buffer.family, ".");
    }
  }

  /// A change of layout writes the image. It is gathered here and recorded by the caller.
  ImageState& use_in_layout(const std::shared_ptr<ImageRecord>& image, VkImageLayout layout, bool writes) {
    if (image->fresh && images_.find(*image) == nullptr) recording_->fresh_images.push_back(image);
    const Entry& entry = entry_of(image);
    ImageState& state = images_.add(*image);
    note_use(entry, writes || state.layout != layout);
    if (state.layout != layout) transitions_.add(*image, state.layout, layout);
    state.layout = layout;
    return state;
  }

  void order_images(std::span<const ImageAccess> images) {
    for (const ImageAccess& use : images) {
      const ImageState& state = use_in_layout(use.image->record(), use.layout, is_write(use.access));
      planner_.require(use.stage, state.latest_conflict(use));
    }
    for (const ImageAccess& use : images) images_.add(*use.image->record()).note(use, planner_.next_command());
    transitions_.flush(device_->vk, recording_->buffer.handle, scope_);
  }

  template <class Record>
  Entry& entry_of(const std::shared_ptr<Record>& record) {
    if (const auto known = entries_.find(record.get()); known != entries_.end()) return known->second;
    recording_->retained.push_back(record);
    recording_->uses.push_back({record.get(), false});
    return entries_.emplace(record.get(), Entry{recording_->uses.size() - 1, nullptr}).first->second;
  }

  void note_use(const Entry& entry, bool writes) noexcept { recording_->uses[entry.use].writes |= writes; }

  RangeHistory& history_of(const BufferAccess& use) {
    const std::shared_ptr<BufferRecord>& record = use.range.owner->record;
    Entry& entry = entry_of(record);
    // By handle, since a host may wrap one VkBuffer several times.
    if (entry.history == nullptr) entry.history = &histories_[record->buffer.get()];
    note_use(entry, is_write(use.access));
    // A host's buffer may be mapped too.
    writes_mapped_memory_ |=
        is_write(use.access) && (record->mapped() != nullptr || record->allocation.get().size == 0);
    return *entry.history;
  }

  DeviceState* device_;
  Recording* recording_;
  Scope scope_;  ///< All that this list's queue runs.
  BarrierPlanner planner_;
  ImageStates images_;
  Transitions transitions_;
  std::unordered_map<const Resource*, Entry> entries_;
  std::unordered_map<VkBuffer, RangeHistory> histories_;
  std::unordered_set<const void*> retained_;
  const void* last_retained_ = nullptr;
  std::vector<std::pair<RangeHistory*, const BufferAccess*>> touched_;
  bool writes_mapped_memory_ = false;
};

}  // namespace scoria::detail
