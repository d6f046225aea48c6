#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <mutex>
#include <string>
#include <string_view>
#include <utility>

#include <scoria/command/commands.hpp>
#include <scoria/detail/command/recording.hpp>
#include <scoria/detail/core/shared.hpp>
#include <scoria/detail/core/vector.hpp>
#include <scoria/detail/device/selection.hpp>
#include <scoria/detail/profile/collector.hpp>

namespace scoria::detail {

/// Records the stamps and labels of one list's zones, and hands each run of the list to the collector.
///
/// A stamp holds the device up, least so before a barrier. So each command is followed by one, which also begins the
/// next command and bounds the steps and zones around them.
class ZoneRecorder final : public Observer, public ListWatcher {
 public:
  ZoneRecorder(std::shared_ptr<Collector> collector, DeviceState& device, const Recording& list)
      : collector_(std::move(collector)),
        device_(device),
        stamps_(new_shared<ListStamps>(device)),
        buffer_(list.buffer.handle),
        family_(list.buffer.family),
        hosted_(!list.buffer.pool),
        replayed_(list.replayed),
        began_(collector_->now()) {
    QueryReader<Timestamp>::check_family(device, family_);
    const bool computes = can_compute(device.info().queue_families[family_]);
    if (!computes && (hosted_ || replayed_)) {
      fail(ErrorKind::unsupported, "A transfer-only queue cannot reset queries, so it takes zones only in a list that ",
           "is submitted once. Use Queue::submit with a function.");
    }
    labels_ = computes && device.physical.instance_state().debug_utils;
  }

  [[nodiscard]] bool reports_to(const Collector& collector) const noexcept { return collector_.get() == &collector; }
  [[nodiscard]] const std::shared_ptr<ListStamps>& stamps() const noexcept { return stamps_; }

  /// Gives the span to end, and its place.
  [[nodiscard]] std::pair<std::uint32_t, std::uint32_t> begin_zone(std::string_view name) {
    const std::uint32_t span = open(name);
    stamps_->spans[span].begin = stamp();
    return {span, stamps_->spans[span].place};
  }

  /// Also ends what is open inside it. One that has ended already is left alone.
  void end_zone(std::uint32_t span) noexcept {
    if (!is_open(span)) return;
    // A host's own commands are not declared, so there may be some since the last stamp.
    if (hosted_ || span + 1 == stamps_->spans.size()) stamp();
    close(span);
  }

  void begin_step(Commands& /*cmd*/, std::string_view name) override {
    steps_.reserve(steps_.size() + 1);
    steps_.push_back(open_.empty() ? no_span : open(name));
  }

  void end_step(Commands& /*cmd*/) noexcept override {
    if (is_open(steps_.back())) close(steps_.back());
    steps_.pop_back();
  }

  void begin_command(Commands& /*cmd*/, const CommandInfo& command) override {
    command_ = no_span;
    if (open_.empty()) return;
    command_ = open(command.name);
    stamps_->spans[command_].bytes = declared_bytes(command);
  }

  void end_command(Commands& cmd) override {
    if (!is_open(command_)) return;
    stamps_->spans[command_].touches_all = cmd.recording().touches_all;
    stamp();
    close(command_);
  }

  void end_recording() noexcept override {
    if (!open_.empty()) end_zone(open_[0]);
  }

  TimePoint submit(std::uint32_t queue, Submission work) override {
    const std::lock_guard lock(submitting_);
    collector_->collect();
    PendingRun earlier = replayed_ ? collector_->take_unread(*stamps_) : PendingRun{};
    try {
      if (replayed_ && !earlier.stamps) stamps_->reset();
      const std::shared_ptr<BufferRecord> copy = earlier.stamps ? add_prologue(work) : nullptr;
      const std::uint32_t place = collector_->place(ZoneTree::root, "submit");
      const std::int64_t submitted = collector_->now();
      const TimePoint end = device_.scheduler.submit(queue, std::move(work));
      collector_->add_host_event(place, submitted);
      earlier.copy = copy;
      earlier.readable = end;
      collector_->add(std::move(earlier));
      collector_->add({stamps_, nullptr, end, queue, end.value, submitted});
      return end;
    } catch (...) {
      collector_->add(std::move(earlier));
      throw;
    }
  }

  /// For a host's buffer that is not running.
  void count_latest_run() noexcept {
    if (hosted_ && stamps_) collector_->add({stamps_, nullptr, {}, host_buffer_track, 0, began_});
  }

  void retire() noexcept override {
    if (open_.empty()) count_latest_run();
    open_.clear();  // A list that is dropped unfinished may have no command buffer any more.
    stamps_.reset();
  }

 private:
  static constexpr std::uint32_t no_span = UINT32_MAX;

  static std::uint64_t declared_bytes(const CommandInfo& command) {
    const auto passes = [](Access access) -> std::uint64_t { return access == Access::read_write ? 2 : 1; };
    std::uint64_t bytes = 0;
    for (const BufferAccess& use : command.accesses) bytes += passes(use.access) * use.range.size;
    for (const ImageAccess& use : command.images) bytes += passes(use.access) * ImageRegion(*use.image).size_bytes();
    return bytes;
  }

  [[nodiscard]] bool is_open(std::uint32_t span) const noexcept {
    return std::find(open_.begin(), open_.end(), span) != open_.end();
  }

  std::uint32_t stamp() noexcept {
    stamps_->write(buffer_);
    return stamps_->count() - 1;
  }

  /// Makes room for all that ending the span takes, and only then records.
  std::uint32_t open(std::string_view name) {
    Vector<StampedSpan>& spans = stamps_->spans;
    const std::uint32_t place = collector_->place(open_.empty() ? ZoneTree::root : spans[open_.back()].place, name);
    const std::string label = labels_ ? escape(name) : std::string();
    stamps_->reserve(open_.size() + 2, hosted_ ? buffer_ : VK_NULL_HANDLE);
    open_.reserve(open_.size() + 1);
    spans.push_back({place, stamps_->count() - 1, 0, 0});
    open_.push_back(static_cast<std::uint32_t>(spans.size() - 1));
    if (labels_) {
      const VkDebugUtilsLabelEXT info{VK_STRUCTURE_TYPE_DEBUG_UTILS_LABEL_EXT, nullptr, label.c_str(), {}};
      device_.physical.functions().vkCmdBeginDebugUtilsLabelEXT(buffer_, &info);
    }
    return open_.back();
  }

  void close(std::uint32_t span) noexcept {
    while (!open_.empty() && open_.back() >= span) {
      StampedSpan& inner = stamps_->spans[open_.back()];
      open_.pop_back();
      inner.end = stamps_->count() - 1;
      if (!open_.empty()) {
        StampedSpan& outer = stamps_->spans[open_.back()];
        outer.bytes += inner.bytes;
        outer.touches_all &= inner.touches_all;
      }
      if (labels_) device_.physical.functions().vkCmdEndDebugUtilsLabelEXT(buffer_);
    }
  }

  /// Every replay writes the same queries, so one that follows an unread run first moves that run's stamps to a buffer.
  std::shared_ptr<BufferRecord> add_prologue(Submission& work) const {
    auto copy = create_buffer(device_, stamps_->count() * sizeof(std::uint64_t),
                              {.memory = Memory::readback, .name = "stamps"});
    const auto prologue = begin_recording(device_, family_, VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT);
    VkCommandBuffer buffer = prologue->buffer.handle;
    stamps_->move_out(buffer, copy->buffer.get());
    const VkMemoryBarrier to_host{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_TRANSFER_WRITE_BIT,
                                  VK_ACCESS_HOST_READ_BIT};
    device_.vk.vkCmdPipelineBarrier(buffer, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_host,
                                    0, nullptr, 0, nullptr);
    check(device_.vk.vkEndCommandBuffer(buffer), "vkEndCommandBuffer");
    prologue->retained = {work.held, copy};
    work.held = prologue;
    work.prologue = buffer;
    return copy;
  }

  std::shared_ptr<Collector> collector_;
  DeviceState& device_;
  std::shared_ptr<ListStamps> stamps_;
  VkCommandBuffer buffer_;
  std::uint32_t family_;
  bool hosted_;
  bool replayed_;
  bool labels_ = false;
  std::int64_t began_;
  Vector<std::uint32_t> open_;   ///< Spans, outermost first.
  Vector<std::uint32_t> steps_;  ///< The span of each open step; outside a zone it has none.
  std::uint32_t command_ = no_span;
  std::mutex submitting_;
};

}  // namespace scoria::detail
