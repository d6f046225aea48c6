#pragma once

#include <algorithm>
#include <cstdint>
#include <memory>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include <scoria/command/commands.hpp>
#include <scoria/detail/command/image_commands.hpp>
#include <scoria/detail/command/observer.ipp>
#include <scoria/detail/command/scratch_arena.hpp>
#include <scoria/detail/command/tracker.hpp>
#include <scoria/detail/core/vector.hpp>
#include <scoria/detail/query/query_pool_record.hpp>

namespace scoria {

namespace detail {

/// The span of commands that a query counts.
class ActiveQuery {
 public:
  /// `active` says whether the command buffer is in such a span.
  ActiveQuery(const DeviceFunctions& vk, VkCommandBuffer buffer, VkQueryPool pool, std::uint32_t index, bool& active)
      : vk_(vk), buffer_(buffer), pool_(pool), index_(index), active_(active) {
    if (std::exchange(active, true)) fail(ErrorKind::invalid_argument, "query: another is active. End that one first.");
    vk.vkCmdBeginQuery(buffer, pool, index, 0);
  }
  ActiveQuery(const ActiveQuery&) = delete;
  ActiveQuery& operator=(const ActiveQuery&) = delete;
  ~ActiveQuery() {
    vk_.vkCmdEndQuery(buffer_, pool_, index_);
    active_ = false;
  }

 private:
  const DeviceFunctions& vk_;
  VkCommandBuffer buffer_;
  VkQueryPool pool_;
  std::uint32_t index_;
  bool& active_;
};

}  // namespace detail

struct Commands::State {
  State(Commands& cmd, detail::DeviceState& device, std::shared_ptr<detail::Recording> list)
      : commands(&cmd),
        recording(std::move(list)),
        tracker(device, *recording),
        scratch(device.info()),
        observers(device.slot<detail::DeviceObservers>().living()),
        computes(detail::can_compute(device.info().queue_families[recording->buffer.family])) {}

  Commands* commands;
  std::shared_ptr<detail::Recording> recording;  ///< Null once the list is finished.
  detail::Tracker tracker;
  detail::ScratchArena scratch;
  detail::Vector<std::shared_ptr<Observer>> observers;
  bool computes;
  bool querying = false;
};

SCORIA_DETAIL_INLINE Retained::Retained(const Device& device, std::shared_ptr<detail::Recording> recording)
    : held_(std::make_unique<Held>(Held{device, std::move(recording)})) {}

SCORIA_DETAIL_INLINE std::shared_ptr<detail::Recording> Retained::recording() const noexcept {
  return held_ ? held_->recording : nullptr;
}

SCORIA_DETAIL_INLINE Commands::Step::Step(Commands& cmd, std::string_view name) {
  try {
    const auto& observers = cmd.open().observers;
    if (!observers.empty()) list_ = cmd.state_;
    for (; begun_ < observers.size(); ++begun_) observers[begun_]->begin_step(cmd, name);
  } catch (...) {
    end();
    throw;
  }
}

SCORIA_DETAIL_INLINE Commands::Step::~Step() { end(); }

SCORIA_DETAIL_INLINE void Commands::Step::end() noexcept {
  const std::shared_ptr<State> list = begun_ > 0 ? list_.lock() : nullptr;
  while (list && begun_ > 0) list->observers[--begun_]->end_step(*list->commands);
}

SCORIA_DETAIL_INLINE Commands::Commands(Commands&& other) noexcept
    : device_(other.device_), state_(std::move(other.state_)) {
  if (state_) state_->commands = this;
}

SCORIA_DETAIL_INLINE Commands::~Commands() = default;

SCORIA_DETAIL_INLINE Commands Commands::wrap(const Device& device, VkCommandBuffer buffer, const HostCommands& host) {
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

SCORIA_DETAIL_INLINE Retained Commands::finish(const Scope& next) {
  if (recording().buffer.pool) {
    detail::fail(ErrorKind::invalid_argument, "finish is for Commands::wrap; a Queue finishes its own lists.");
  }
  if (next.stages == 0) detail::fail(ErrorKind::invalid_argument, "finish: the next use names no stage.");
  // The host may submit to any queue, so the images must be ready by then.
  detail::DeviceState& state = device_.state();
  detail::initialize_images(state, detail::first_queue_of(state.scheduler, family()), *state_->recording);
  for (const auto& image : state_->recording->fresh_images) state.scheduler.wait_for_host(*image, false);
  state_->tracker.restore_layouts();
  state_->tracker.barrier(detail::BarrierPlanner::all_uses(state_->computes), next);
  return {device_, close()};
}

SCORIA_DETAIL_INLINE VkCommandBuffer Commands::handle() const {
  recording().bound.give_up();
  return state_->recording->buffer.handle;
}

SCORIA_DETAIL_INLINE std::uint32_t Commands::family() const { return recording().buffer.family; }

SCORIA_DETAIL_INLINE void Commands::discard(const AnyImage& image) {
  check_usable("discard", image, 0);
  state_->tracker.discard(image.record());
}

SCORIA_DETAIL_INLINE VkImageLayout Commands::layout(const ImageView& image) const {
  check_usable("layout", image, 0);
  return state_->tracker.layout(*image.record());
}

SCORIA_DETAIL_INLINE void Commands::transition(const AnyImage& image, VkImageLayout layout) {
  check_usable("transition", image, detail::usage_for(layout));
  detail::check_layout(layout);
  state_->tracker.transition(image.record(), layout);
}

SCORIA_DETAIL_INLINE void Commands::timestamp(const QueryPool<Timestamp>& pool, std::uint32_t index) {
  detail::QueryReader<Timestamp>::check_family(device_.state(), family());
  state_->tracker.use(pool.record(device_, index, 1), true);
  device_.functions().vkCmdWriteTimestamp(handle(), VK_PIPELINE_STAGE_BOTTOM_OF_PIPE_BIT, pool.handle(), index);
}

SCORIA_DETAIL_INLINE Scratch Commands::scratch(VkDeviceSize bytes) {
  return Scratch(open().scratch.take(device_, bytes));
}

SCORIA_DETAIL_INLINE Span<std::byte> Commands::lasting_scratch(std::string_view name, std::uint32_t bytes) {
  return open().scratch.take_lasting(device_, name, bytes);
}

SCORIA_DETAIL_INLINE AnyImage Commands::scratch_image(const Extent& extent, const ImageOptions& options) {
  AnyImage image(open().scratch.take_image(device_, extent, options));
  state_->tracker.discard(image.record());
  return image;
}

SCORIA_DETAIL_INLINE Commands::Step Commands::step(std::string_view name) { return {*this, name}; }

SCORIA_DETAIL_INLINE void Commands::observe(std::shared_ptr<Observer> observer) {
  detail::check_observer(observer);
  open().observers.push_back(std::move(observer));
}

SCORIA_DETAIL_INLINE void detail::stop_observing(Commands& cmd, const Observer& observer) noexcept {
  if (cmd.state_) cmd.state_->observers.erase_if([&](const auto& known) { return known.get() == &observer; });
}

SCORIA_DETAIL_INLINE detail::Recording& Commands::recording() const { return *open().recording; }

SCORIA_DETAIL_INLINE void Commands::check_usable(std::string_view name, const ByteRange& range,
                                                 VkBufferUsageFlags usage) const {
  open().tracker.check_usable(name, range, usage);
}

SCORIA_DETAIL_INLINE void Commands::check_usable(std::string_view name, const ImageView& image,
                                                 VkImageUsageFlags usage) const {
  open().tracker.check_usable(name, image, usage);
}

SCORIA_DETAIL_INLINE void Commands::check_computes(std::string_view name, const Device& device) const {
  if (device != device_) detail::fail(ErrorKind::invalid_argument, name, " belongs to another Device than this list.");
  require_compute(name);
}

SCORIA_DETAIL_INLINE VkDescriptorSet Commands::allocate_descriptor_set(VkDescriptorSetLayout layout,
                                                                       std::span<const VkDescriptorPoolSize> sizes) {
  return recording().descriptors.allocate(device_.state(), layout, sizes);
}

SCORIA_DETAIL_INLINE Commands::Commands(const Device& device, std::shared_ptr<detail::Recording> recording,
                                        const Scope& after)
    : device_(device), state_(std::make_shared<State>(*this, device.state(), std::move(recording))) {
  state_->tracker.barrier(after, detail::BarrierPlanner::all_uses(state_->computes));
}

SCORIA_DETAIL_INLINE Commands::State& Commands::open() const {
  if (!state_ || !state_->recording)
    detail::fail(ErrorKind::invalid_argument, "These Commands are finished or were moved from. Begin new ones.");
  return *state_;
}

SCORIA_DETAIL_INLINE std::shared_ptr<detail::Recording> Commands::close() {
  if (state_->recording->watcher) state_->recording->watcher->end_recording();
  state_->tracker.restore_layouts();
  if (state_->tracker.writes_mapped_memory()) {
    state_->tracker.barrier(detail::BarrierPlanner::all_uses(state_->computes),
                            {VK_PIPELINE_STAGE_HOST_BIT, VK_ACCESS_HOST_READ_BIT});
  }
  state_->scratch = detail::ScratchArena(device_.info());
  return std::move(state_->recording);
}

SCORIA_DETAIL_INLINE void Commands::require_compute(std::string_view name) const {
  if (!open().computes) {
    detail::fail(ErrorKind::invalid_argument, name, ": this list is for a transfer-only queue. Use a compute queue.");
  }
}

SCORIA_DETAIL_INLINE VkCommandBuffer Commands::begin_command(std::string_view name,
                                                             std::span<const BufferAccess> accesses,
                                                             std::span<const ImageAccess> images) {
  State& list = open();
  for (const BufferAccess& use : accesses) {
    if (use.stage != Stage::transfer) require_compute(name);
    list.tracker.check_usable(name, use.range, 0);
  }
  for (const ImageAccess& use : images) {
    if (use.stage != Stage::transfer) require_compute(name);
    detail::check_access(name, use, images);
    list.tracker.check_usable(name, *use.image, detail::usage_for(use.layout));
  }
  list.tracker.order(accesses, images);
  for (const auto& observer : list.observers) observer->begin_command(*this, {name, accesses, images});
  list.recording->bound.begin_command();
  list.recording->touches_all = false;
  return list.recording->buffer.handle;
}

SCORIA_DETAIL_INLINE void Commands::end_command() {
  for (const auto& observer : state_->observers) observer->end_command(*this);
}

SCORIA_DETAIL_INLINE bool Commands::is_retained(const void* object) { return open().tracker.is_retained(object); }

SCORIA_DETAIL_INLINE void Commands::add_retained(std::shared_ptr<const void> object) {
  open().tracker.retain(std::move(object));
}

SCORIA_DETAIL_INLINE void Commands::reset_queries(const std::shared_ptr<detail::QueryPoolRecord>& pool,
                                                  std::uint32_t first, std::uint32_t count) {
  require_compute("reset");
  state_->tracker.use(pool, true);
  device_.functions().vkCmdResetQueryPool(handle(), pool->pool.get(), first, count);
}

SCORIA_DETAIL_INLINE void Commands::record_query(const QueryPool<PipelineStatistics>& pool, std::uint32_t index,
                                                 detail::FunctionRef<> record) {
  require_compute("query");
  pool.reader().check_family(device_.state(), family());
  state_->tracker.use(pool.record(device_, index, 1), true);
  const detail::ActiveQuery active(device_.functions(), handle(), pool.handle(), index, state_->querying);
  record();
}

}  // namespace scoria
