#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include <scoria/command/access.hpp>
#include <scoria/detail/command/hazards.hpp>
#include <scoria/detail/command/image_layouts.hpp>
#include <scoria/detail/command/recording.hpp>
#include <scoria/detail/command/usable.hpp>
#include <scoria/detail/core/index_table.hpp>
#include <scoria/detail/core/vector.hpp>
#include <scoria/detail/device/selection.hpp>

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
    check_range(command, range, usage, device_, recording_->buffer.family);
  }

  void check_usable(std::string_view command, const ImageView& view, VkImageUsageFlags usage) const {
    const ImageRecord& image = *view.record();
    check_home(command, image, device_, recording_->buffer.family);
    if (image.scratch && images_.find(image) == nullptr) fail_foreign_scratch(command, image);
    check_usage(command, image, usage);
  }

  /// Records the barrier, if any, that a command with these accesses needs.
  void order(std::span<const BufferAccess> accesses, std::span<const ImageAccess> images) {
    touched_.resize(accesses.size());
    for (std::size_t i = 0; i < accesses.size(); ++i) {
      const BufferAccess& use = accesses[i];
      if (use.range.size == 0) continue;
      touched_[i] = history_of(use);
      planner_.require(use.stage, histories_[touched_[i]].latest_conflict(use.range.offset, end_of(use), use.access));
    }
    if (!images.empty()) order_images(images);
    for (std::size_t i = 0; i < accesses.size(); ++i) {
      const BufferAccess& use = accesses[i];
      if (use.range.size == 0) continue;
      histories_[touched_[i]].note(use.range.offset, end_of(use), use.access, planner_.next_command());
    }
    if (const std::optional<Barrier> needed = planner_.advance()) barrier(needed->before, needed->after);
  }

  void barrier(const Scope& before, const Scope& after) const noexcept {
    const VkMemoryBarrier memory{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, before.access, after.access};
    device_->vk.vkCmdPipelineBarrier(recording_->buffer.handle, before.stages, after.stages, 0, 1, &memory, 0, nullptr,
                                     0, nullptr);
  }

  [[nodiscard]] bool is_retained(const void* object) noexcept {
    if (object != last_retained_ && retained_.find(object) == IndexTable::absent) return false;
    last_retained_ = object;
    return true;
  }

  /// `object` must not be retained yet.
  void retain(std::shared_ptr<const void> object) {
    const void* address = recording_->retained.push_back(std::move(object)).get();
    retained_.insert(address, 0);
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
    for (ImageState& state : images_.all()) {
      if (state.record->scratch || state.layout == state.record->resting_layout) continue;
      transitions_.add(*state.record, state.layout, state.record->resting_layout);
      state.layout = state.record->resting_layout;
    }
    transitions_.flush(device_->vk, recording_->buffer.handle, scope_);
  }

  [[nodiscard]] bool writes_mapped_memory() const noexcept { return writes_mapped_memory_; }

 private:
  static VkDeviceSize end_of(const BufferAccess& use) noexcept { return use.range.offset + use.range.size; }

  /// A change of layout writes the image. It is gathered here and recorded by the caller.
  ImageState& use_in_layout(const std::shared_ptr<ImageRecord>& image, VkImageLayout layout, bool writes) {
    if (image->fresh && images_.find(*image) == nullptr) recording_->fresh_images.push_back(image);
    const std::size_t entry = entry_of(image);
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

  /// Its position in the recording's uses and in `histories_`.
  template <class Record>
  std::size_t entry_of(const std::shared_ptr<Record>& record) {
    if (const std::size_t known = entries_.find(record.get()); known != IndexTable::absent) return known;
    const std::size_t entry = recording_->uses.size();
    histories_.resize(entry + 1);
    recording_->retained.push_back(record);
    recording_->uses.push_back({record.get(), false});
    entries_.insert(record.get(), entry);
    return entry;
  }

  void note_use(std::size_t entry, bool writes) noexcept { recording_->uses[entry].writes |= writes; }

  std::size_t history_of(const BufferAccess& use) {
    const std::shared_ptr<BufferRecord>& record = use.range.owner->record;
    const std::size_t entry = entry_of(record);
    note_use(entry, is_write(use.access));
    // A host's buffer may be mapped too, and may have been wrapped several times.
    const bool hosts = record->allocation.get().size == 0;
    writes_mapped_memory_ |= is_write(use.access) && (hosts || record->mapped() != nullptr);
    if (!hosts) return entry;
    if (const std::size_t first = by_handle_.find(record->buffer.get()); first != IndexTable::absent) return first;
    by_handle_.insert(record->buffer.get(), entry);
    return entry;
  }

  DeviceState* device_;
  Recording* recording_;
  Scope scope_;  ///< All that this list's queue runs.
  BarrierPlanner planner_;
  ImageStates images_;
  Transitions transitions_;
  IndexTable entries_;
  IndexTable by_handle_;
  IndexTable retained_;
  Vector<RangeHistory> histories_;
  const void* last_retained_ = nullptr;
  Vector<std::size_t> touched_;
  bool writes_mapped_memory_ = false;
};

}  // namespace scoria::detail
