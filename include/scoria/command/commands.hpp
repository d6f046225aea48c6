#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string_view>

#include <scoria/command/color.hpp>
#include <scoria/command/observer.hpp>
#include <scoria/command/scratch.hpp>
#include <scoria/detail/core/function_ref.hpp>
#include <scoria/detail/core/linkage.hpp>
#include <scoria/memory/buffer.hpp>
#include <scoria/memory/image.hpp>
#include <scoria/query/query_pool.hpp>

namespace scoria {

namespace detail {

struct Recording;

void copy_bytes(Commands& cmd, const ByteRange& from, const ByteRange& to);
/// The same, but refuses ranges of unequal length.
void copy_range(Commands& cmd, const ByteRange& from, const ByteRange& to, std::size_t element_bytes);
/// `access` is the image's side.
void copy_elements(Commands& cmd, const ByteRange& range, const ImageRegion& region, Access access,
                   std::size_t element_bytes);
void fill_bytes(Commands& cmd, const ByteRange& to, std::span<const std::byte> pattern);
/// No step that `observer` has heard begin may be open.
void stop_observing(Commands& cmd, const Observer& observer) noexcept;

}  // namespace detail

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
  Retained(const Device& device, std::shared_ptr<detail::Recording> recording);

  [[nodiscard]] std::shared_ptr<detail::Recording> recording() const noexcept;

 private:
  struct Held {
    Device device;
    std::shared_ptr<detail::Recording> recording;
  };

  std::unique_ptr<Held> held_;
};

/// A list of commands being recorded. It inserts the barriers between them and keeps what they use alive. One thread
/// at a time may use it.
class Commands {
  struct State;

 public:
  /// Names the commands that are recorded while it lives, for observers. It follows its list through a move, and may
  /// outlive it.
  class Step {
   public:
    Step(Commands& cmd, std::string_view name);
    Step(const Step&) = delete;
    Step& operator=(const Step&) = delete;
    ~Step();

   private:
    void end() noexcept;

    std::weak_ptr<State> list_;
    std::size_t begun_ = 0;
  };

  /// Records into the host's command buffer until `finish`. The compute pipeline, descriptor sets and push constants
  /// are left changed.
  [[nodiscard]] static Commands wrap(const Device& device, VkCommandBuffer buffer, const HostCommands& host = {});

  /// Ends the recording into a host's command buffer with a barrier to the host's `next` use.
  [[nodiscard]] Retained finish(const Scope& next = {});

  Commands(Commands&& other) noexcept;
  ~Commands();

  [[nodiscard]] const Device& device() const noexcept { return device_; }
  [[nodiscard]] VkCommandBuffer handle() const;
  [[nodiscard]] std::uint32_t family() const;

  /// The ranges must have one length and must not overlap.
  template <DeviceRange From, WritableRange To>
  requires std::same_as<ValueOf<From>, ValueOf<To>>
  void copy(const From& from, const To& to) {
    detail::copy_range(*this, from.bytes(), to.bytes(), sizeof(ValueOf<To>));
  }

  /// The buffer's elements are the region's texels, or equal parts of them.
  template <DeviceRange From>
  void copy(const From& from, const ImageRegion& to) {
    detail::copy_elements(*this, from.bytes(), to, Access::write, sizeof(ValueOf<From>));
  }

  template <WritableRange To>
  void copy(const ImageRegion& from, const To& to) {
    detail::copy_elements(*this, to.bytes(), from, Access::read, sizeof(ValueOf<To>));
  }

  /// Copies bits between regions of one rank, shape and texel size. They may overlap.
  void copy(const ImageRegion& from, const ImageRegion& to);

  template <WritableRange To>
  void fill(const To& to, const ValueOf<To>& value) {
    detail::fill_bytes(*this, to.bytes(), std::as_bytes(std::span(&value, 1)));
  }

  /// Sets every texel of every level and layer of `image`. It needs a compute queue.
  void clear(const ImageView& image, const Color& color = {});

  /// Drops the image's contents, so that its next use need not keep them.
  void discard(const AnyImage& image);

  /// The layout that the image has at this point of the list. Commands change it as they need, and the list's end
  /// restores it.
  [[nodiscard]] VkImageLayout layout(const ImageView& image) const;

  /// Changes the whole image's layout now.
  void transition(const AnyImage& image, VkImageLayout layout);

  template <QueryKind Kind>
  void reset(const QueryPool<Kind>& pool, std::uint32_t first, std::uint32_t count) {
    reset_queries(pool.record(device_, first, count), first, count);
  }

  template <QueryKind Kind>
  void reset(const QueryPool<Kind>& pool) {
    reset(pool, 0, pool.size());
  }

  /// Stamps the moment at which all earlier commands have finished.
  void timestamp(const QueryPool<Timestamp>& pool, std::uint32_t index);

  /// Counts what `record()` records. Queries do not nest.
  template <std::invocable Record>
  void query(const QueryPool<PipelineStatistics>& pool, std::uint32_t index, Record record) {
    record_query(pool, index, [&] { record(); });
  }

  // What dispatchers, the library's and users', are built from.

  [[nodiscard]] Scratch scratch(VkDeviceSize bytes);

  /// A little device memory that is zero when this list first runs, and then keeps its contents from command to command
  /// and from run to run. One name and size give one span. A kernel that leaves it ready for the next saves the step
  /// that would clear scratch. Empty if the device has no fast memory free that the host can write.
  [[nodiscard]] Span<std::byte> lasting_scratch(std::string_view name, std::uint32_t bytes);

  /// An image that only this list may use, with undefined contents on every run. Once it and its views are gone, the
  /// list's later scratch images reuse its memory.
  [[nodiscard]] AnyImage scratch_image(const Extent& extent, const ImageOptions& options);
  template <Element Texel, std::uint32_t N>
  [[nodiscard]] Image<Texel, N> scratch_image(const ExtentOf<N>& extent, const ImageOptions& options = {}) {
    return Image<Texel, N>(scratch_image(Extent(extent), detail::with_format<Texel>(options)));
  }

  [[nodiscard]] Step step(std::string_view name);
  void observe(std::shared_ptr<Observer> observer);
  [[nodiscard]] detail::Recording& recording() const;

  /// Has `record(VkCommandBuffer)` record a raw Vulkan command after the barrier that its accesses need.
  template <std::invocable<VkCommandBuffer> Record>
  void declare(std::string_view name, std::span<const BufferAccess> accesses, Record record) {
    declare(name, accesses, {}, record);
  }

  /// The same with images, which are first brought to the layouts named; one image has one layout.
  template <std::invocable<VkCommandBuffer> Record>
  void declare(std::string_view name, std::span<const BufferAccess> accesses, std::span<const ImageAccess> images,
               Record record) {
    record(begin_command(name, accesses, images));
    end_command();
  }

  /// Throws what a command that needs `usage` of `range` would, so that a dispatcher can refuse before it records.
  void check_usable(std::string_view name, const ByteRange& range,
                    VkBufferUsageFlags usage = VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT) const;

  void check_usable(std::string_view name, const ImageView& image, VkImageUsageFlags usage) const;

  /// Throws unless this list can run `device`'s kernels.
  void check_computes(std::string_view name, const Device& device) const;

  /// Keeps `object` until the list has run for the last time. It must not keep the Device alive.
  template <class T>
  void retain(const std::shared_ptr<T>& object) {
    if (!is_retained(object.get())) add_retained(object);
  }

  /// A set that lives as long as the list. `sizes` counts the layout's descriptors by type.
  [[nodiscard]] VkDescriptorSet allocate_descriptor_set(VkDescriptorSetLayout layout,
                                                        std::span<const VkDescriptorPoolSize> sizes);

 private:
  friend class Queue;
  friend void detail::stop_observing(Commands& cmd, const Observer& observer) noexcept;

  /// The opening barrier is what makes the lists of a queue run in order.
  Commands(const Device& device, std::shared_ptr<detail::Recording> recording, const Scope& after);

  [[nodiscard]] State& open() const;

  [[nodiscard]] std::shared_ptr<detail::Recording> close();

  void require_compute(std::string_view name) const;

  [[nodiscard]] VkCommandBuffer begin_command(std::string_view name, std::span<const BufferAccess> accesses,
                                              std::span<const ImageAccess> images);
  void end_command();

  [[nodiscard]] bool is_retained(const void* object);
  void add_retained(std::shared_ptr<const void> object);

  void reset_queries(const std::shared_ptr<detail::QueryPoolRecord>& pool, std::uint32_t first, std::uint32_t count);
  void record_query(const QueryPool<PipelineStatistics>& pool, std::uint32_t index, detail::FunctionRef<> record);

  Device device_;
  std::shared_ptr<State> state_;
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/command/commands.ipp>
#include <scoria/detail/command/copies.ipp>
#endif
