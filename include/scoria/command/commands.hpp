#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <scoria/command/copy_commands.hpp>
#include <scoria/command/observer.hpp>
#include <scoria/command/scratch.hpp>
#include <scoria/command/tracker.hpp>
#include <scoria/query/query_pool.hpp>

namespace scoria {

/// Describes a command buffer that the host has begun, outside any render pass.
struct HostCommands {
  /// The host's earlier work that Scoria's commands must follow.
  Scope after = {};
  /// By default that of the device's first queue.
  std::optional<std::uint32_t> family = {};
};

/// What the commands in a host's command buffer need. Drop it once that buffer has run for the last time.
class Retained {
 public:
  Retained() = default;
  Retained(const Device& device, std::shared_ptr<detail::Recording> recording)
      : held_(std::make_unique<Held>(Held{device, std::move(recording)})) {}

  [[nodiscard]] std::shared_ptr<detail::Recording> recording() const noexcept {
    return held_ ? held_->recording : nullptr;
  }

 private:
  struct Held {
    Device device;
    std::shared_ptr<detail::Recording> recording;
  };

  std::unique_ptr<Held> held_;
};

/// A list of commands being recorded. It inserts the barriers between them and keeps what they use alive. One thread
/// at a time may use it.
class Commands : public detail::CopyCommands<Commands> {
 public:
  /// Names the commands that are recorded while it lives, for observers.
  class Step {
   public:
    Step(Commands& cmd, std::string_view name) : cmd_(cmd) {
      try {
        for (; begun_ < cmd.observers_.size(); ++begun_) cmd.observers_[begun_]->begin_step(cmd, name);
      } catch (...) {
        end();
        throw;
      }
    }
    Step(const Step&) = delete;
    Step& operator=(const Step&) = delete;
    ~Step() { end(); }

   private:
    void end() noexcept {
      while (begun_ > 0) cmd_.observers_[--begun_]->end_step(cmd_);
    }

    Commands& cmd_;
    std::size_t begun_ = 0;
  };

  /// Records into the host's command buffer until `finish`. The compute pipeline, descriptor sets and push constants
  /// are left changed.
  [[nodiscard]] static Commands wrap(const Device& device, VkCommandBuffer buffer, const HostCommands& host = {}) {
    if (buffer == VK_NULL_HANDLE) detail::fail(ErrorKind::invalid_argument, "The host's VkCommandBuffer is null.");
    const std::vector<std::uint32_t>& families = device.state().families;
    const std::uint32_t family = host.family.value_or(families.front());
    if (std::find(families.begin(), families.end(), family) == families.end()) {
      detail::fail(ErrorKind::invalid_argument, "The host's command buffer is for queue family ", family,
                   ", but the Device has no queue of it. Add one to HostDevice::more_queues.");
    }
    auto recording = std::make_shared<detail::Recording>();
    recording->buffer.handle = buffer;
    recording->buffer.family = family;
    recording->bound.give_up();
    // However little the host names, Scoria's own earlier work on the queue comes first.
    Scope after = detail::BarrierPlanner::all_uses(detail::can_compute(device.info().queue_families[family]));
    if (host.after.stages != 0) after |= host.after;
    return {device, std::move(recording), after};
  }

  /// Ends the recording into a host's command buffer with a barrier to the host's `next` use.
  [[nodiscard]] Retained finish(const Scope& next = {}) {
    if (open().buffer.pool) {
      detail::fail(ErrorKind::invalid_argument, "finish is for Commands::wrap; a Queue finishes its own lists.");
    }
    if (next.stages == 0) detail::fail(ErrorKind::invalid_argument, "finish: the next use names no stage.");
    // The host may submit to any queue, so the images must be ready by then.
    detail::DeviceState& state = device_.state();
    detail::initialize_images(state, detail::first_queue_of(state.scheduler, family()), *recording_);
    for (const auto& image : recording_->fresh_images) state.scheduler.wait_for_host(*image, false);
    tracker_.restore_layouts();
    tracker_.barrier(detail::BarrierPlanner::all_uses(computes_), next);
    return {device_, close()};
  }

  Commands(Commands&&) noexcept = default;

  [[nodiscard]] const Device& device() const noexcept { return device_; }
  [[nodiscard]] VkCommandBuffer handle() const {
    open().bound.give_up();
    return recording_->buffer.handle;
  }
  [[nodiscard]] std::uint32_t family() const { return open().buffer.family; }

  /// Drops the image's contents, so that its next use need not keep them.
  void discard(const AnyImage& image) {
    check_usable("discard", image, 0);
    tracker_.discard(image.record());
  }

  /// The layout that the image has at this point of the list. Commands change it as they need, and the list's end
  /// restores it.
  [[nodiscard]] VkImageLayout layout(const ImageView& image) const {
    check_usable("layout", image, 0);
    return tracker_.layout(*image.record());
  }

  /// Changes the whole image's layout now.
  void transition(const AnyImage& image, VkImageLayout layout) {
    check_usable("transition", image, detail::usage_for(layout));
    detail::check_layout(layout);
    tracker_.transition(image.record(), layout);
  }

  template <QueryKind Kind>
  void reset(const QueryPool<Kind>& pool, std::uint32_t first, std::uint32_t count) {
    require_compute("reset");
    tracker_.use(pool.record(device_, first, count), true);
    device_.functions().vkCmdResetQueryPool(handle(), pool.handle(), first, count);
  }
  template <QueryKind Kind>
  void reset(const QueryPool<Kind>& pool) {
    reset(pool, 0, pool.size());
  }

  /// Stamps the moment at which all earlier commands have finished.
  void timestamp(const QueryPool<Timestamp>& pool, std::uint32_t index) {
    detail::QueryReader<Timestamp>::check_family(device_.state(), family());
    tracker_.use(pool.record(device_, index, 1), true);
    device_.functions().vkCmdWriteTimestamp(handle(), VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool.handle(), index);
  }

  /// Counts what `record()` records. Queries do not nest.
  template <std::invocable Record>
  void query(const QueryPool<PipelineStatistics>& pool, std::uint32_t index, Record record) {
    require_compute("query");
    pool.reader().check_family(device_.state(), family());
    tracker_.use(pool.record(device_, index, 1), true);
    const detail::ActiveQuery active(device_.functions(), handle(), pool.handle(), index, querying_);
    record();
  }

  // What dispatchers, the library's and users', are built from.

  [[nodiscard]] Scratch scratch(VkDeviceSize bytes) { return scratch_.take(device_, bytes); }

  /// An image that only this list may use, with undefined contents on every run. Once it and its views are gone, the
  /// list's later scratch images reuse its memory.
  [[nodiscard]] AnyImage scratch_image(const Extent& extent, const ImageOptions& options) {
    static_cast<void>(open());
    AnyImage image(scratch_images_.take(device_, extent, options));
    tracker_.discard(image.record());
    return image;
  }
  template <Element Texel, std::uint32_t N>
  [[nodiscard]] Image<Texel, N> scratch_image(const ExtentOf<N>& extent, const ImageOptions& options = {}) {
    return Image<Texel, N>(scratch_image(Extent(extent), detail::with_format<Texel>(options)));
  }

  [[nodiscard]] Step step(std::string_view name) { return {*this, name}; }
  void observe(std::shared_ptr<Observer> observer) { observers_.push_back(std::move(observer)); }
  [[nodiscard]] detail::Recording& recording() const { return open(); }

  /// Has `record(VkCommandBuffer)` record a raw Vulkan command after the barrier that its accesses need.
  template <std::invocable<VkCommandBuffer> Record>
  void declare(std::string_view name, std::span<const BufferAccess> accesses, Record record) {
    declare(name, accesses, {}, record);
  }

  /// The same with images, which are first brought to the layouts named; one image has one layout.
  template <std::invocable<VkCommandBuffer> Record>
  void declare(std::string_view name, std::span<const BufferAccess> accesses, std::span<const ImageAccess> images,
               Record record) {
    detail::Recording& list = open();
    for (const BufferAccess& use : accesses) {
      if (use.stage != Stage::transfer) require_compute(name);
      tracker_.check_usable(name, use.range, 0);
    }
    for (const ImageAccess& use : images) {
      if (use.stage != Stage::transfer) require_compute(name);
      detail::check_access(name, use, images);
      tracker_.check_usable(name, *use.image, detail::usage_for(use.layout));
    }
    tracker_.order(accesses, images);
    for (const auto& observer : observers_) observer->begin_command(*this, {name, accesses, images});
    list.bound.begin_command();
    record(list.buffer.handle);
    for (const auto& observer : observers_) observer->end_command(*this);
  }

  /// Throws what a command that needs `usage` of `range` would, so that a dispatcher can refuse before it records.
  void check_usable(std::string_view name, const ByteRange& range,
                    VkBufferUsageFlags usage = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) const {
    static_cast<void>(open());
    tracker_.check_usable(name, range, usage);
  }

  void check_usable(std::string_view name, const ImageView& image, VkImageUsageFlags usage) const {
    static_cast<void>(open());
    tracker_.check_usable(name, image, usage);
  }

  /// Throws unless this list can run `device`'s kernels.
  void check_computes(std::string_view name, const Device& device) const {
    if (device != device_)
      detail::fail(ErrorKind::invalid_argument, name, " belongs to another Device than this list.");
    require_compute(name);
  }

  /// Keeps `object` until the list has run for the last time. It must not keep the Device alive.
  template <class T>
  void retain(const std::shared_ptr<T>& object) {
    static_cast<void>(open());
    tracker_.retain(object);
  }

  /// A set that lives as long as the list. `sizes` counts the layout's descriptors by type.
  [[nodiscard]] VkDescriptorSet allocate_descriptor_set(VkDescriptorSetLayout layout,
                                                        std::span<const VkDescriptorPoolSize> sizes) {
    return open().descriptors.allocate(device_.state(), layout, sizes);
  }

 private:
  friend class Queue;

  /// The opening barrier is what makes the lists of a queue run in order.
  Commands(const Device& device, std::shared_ptr<detail::Recording> recording, const Scope& after)
      : device_(device),
        recording_(std::move(recording)),
        tracker_(device.state(), *recording_),
        observers_(device.state().slot<detail::DeviceObservers>().living()),
        computes_(detail::can_compute(device.info().queue_families[recording_->buffer.family])) {
    tracker_.barrier(after, detail::BarrierPlanner::all_uses(computes_));
  }

  [[nodiscard]] detail::Recording& open() const {
    if (!recording_) detail::fail(ErrorKind::invalid_argument, "These Commands are finished. Begin new ones.");
    return *recording_;
  }

  [[nodiscard]] std::shared_ptr<detail::Recording> close() {
    if (recording_->watcher) recording_->watcher->end_recording();
    tracker_.restore_layouts();
    if (tracker_.writes_mapped_memory()) {
      tracker_.barrier(detail::BarrierPlanner::all_uses(computes_),
                       {VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT});
    }
    scratch_ = {};
    scratch_images_ = {};
    return std::move(recording_);
  }

  void require_compute(std::string_view name) const {
    static_cast<void>(open());
    if (!computes_) {
      detail::fail(ErrorKind::invalid_argument, name, ": this list is for a transfer-only queue. Use a compute queue.");
    }
  }

  Device device_;
  std::shared_ptr<detail::Recording> recording_;
  detail::Tracker tracker_;
  detail::ScratchArena scratch_;
  detail::ScratchImages scratch_images_;
  std::vector<std::shared_ptr<Observer>> observers_;
  bool computes_;
  bool querying_ = false;
};

}  // namespace scoria
