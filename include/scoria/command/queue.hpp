#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include <scoria/command/commands.hpp>
#include <scoria/command/event.hpp>
#include <scoria/command/host_range.hpp>
#include <scoria/detail/core/linkage.hpp>

namespace scoria {

namespace detail {
class CopyTeam;
struct Timeline;
}  // namespace detail

enum class QueueKind { compute, transfer };

struct QueueOptions {
  /// A device without a transfer-only queue gives a compute queue instead.
  QueueKind kind = QueueKind::compute;
  /// Which of that kind, counting round if the device has fewer.
  std::uint32_t index = 0;
};

/// Orders a submission against what Scoria cannot see. Work on its own buffers and images needs none of this.
struct SubmitOptions {
  /// Earlier submissions of this Device, on any queue.
  std::vector<Event> after = {};
  /// The host's semaphores, binary or timeline, that must be signalled first.
  std::vector<SemaphorePoint> wait_for = {};
  /// The host's semaphores and fence to signal at the end.
  std::vector<SemaphorePoint> signal = {};
  VkFence fence = VK_NULL_HANDLE;
};

/// Commands recorded once, to be submitted any number of times. Each run follows the one before.
class CommandList {
 private:
  friend class Queue;
  struct Held {
    Device device;
    std::shared_ptr<detail::Recording> recording;
  };

  CommandList(const Device& device, std::shared_ptr<detail::Recording> recording);

  std::shared_ptr<const Held> held_;
};

/// Runs lists of commands in order. A cheap shared handle that any thread may use.
class Queue {
 public:
  explicit Queue(const Device& device, const QueueOptions& options = {});

  [[nodiscard]] const Device& device() const noexcept { return device_; }
  [[nodiscard]] VkQueue handle() const noexcept;
  [[nodiscard]] std::uint32_t family() const noexcept;

  /// Has `record` fill a list, and submits it. If `record` throws, nothing is submitted.
  template <std::invocable<Commands&> Record>
  Event submit(Record&& record, const SubmitOptions& options = {}) const {
    return run(fill_list([&](Commands& cmd) { record(cmd); }, VK_COMMAND_BUFFER_USAGE_ONE_TIME_SUBMIT_BIT), options);
  }

  template <std::invocable<Commands&> Record>
  [[nodiscard]] CommandList record(Record&& record) const {
    return CommandList(device_,
                       fill_list([&](Commands& cmd) { record(cmd); }, VK_COMMAND_BUFFER_USAGE_SIMULTANEOUS_USE_BIT));
  }

  Event submit(const CommandList& list, const SubmitOptions& options = {}) const;

  /// Waits for all that has been submitted to this queue.
  void wait() const;

  // For an image, the host's elements are texels or equal parts of them.

  /// `from` has been read when this returns; later work sees the copy. A large one waits for the device as it goes.
  template <HostRange From, WritableRange To>
  requires std::same_as<HostValueOf<const From>, ValueOf<To>>
  void upload(const From& from, const To& to) const {
    check_range("upload", to.bytes(), Access::write);
    detail::check_lengths("upload", std::size(from), to.size());
    upload_bytes(detail::host_source(from).bytes, to.bytes());
  }

  template <HostRange From>
  [[nodiscard]] auto upload(const From& from, const BufferOptions& options = {}) const {
    Buffer<HostValueOf<const From>> buffer(device_, std::size(from), options);
    upload(from, buffer);
    return buffer;
  }

  template <HostRange From>
  void upload(const From& from, const ImageRegion& to) const {
    upload_texels(detail::host_source(from), to);
  }

  /// Waits for the work that writes `from`; `to` is filled when this returns.
  template <DeviceRange From, WritableHostRange To>
  requires std::same_as<HostValueOf<To>, ValueOf<From>>
  void download(const From& from, To&& to) const {
    check_range("download", from.bytes(), Access::read);
    detail::check_lengths("download", from.size(), std::size(to));
    download_bytes(from.bytes(), detail::host_target(to).bytes);
  }

  template <DeviceRange From>
  [[nodiscard]] std::vector<ValueOf<From>> download(const From& from) const {
    std::vector<ValueOf<From>> values(from.size());
    download(from, values);
    return values;
  }

  template <WritableHostRange To>
  void download(const ImageRegion& from, To&& to) const {
    download_texels(from, detail::host_target(to));
  }

  /// For a region, a view or an untyped image: `download<float>(image.level(1))`.
  template <Element T>
  [[nodiscard]] std::vector<T> download(const ImageRegion& from) const {
    std::vector<T> values(static_cast<std::size_t>(from.size_bytes() / sizeof(T)));
    download(from, values);
    return values;
  }

  /// Level 0, with all layers.
  template <class Texel, std::uint32_t N>
  [[nodiscard]] std::vector<Texel> download(const Image<Texel, N>& from) const {
    return download<Texel>(ImageRegion(from));
  }

  // These do not wait for their copy, and so stage the whole range at once. They borrow the host's range until their
  // Event has been seen to happen.

  template <HostRange From, WritableRange To>
  Event upload_async(const From& from, const To& to) const requires std::same_as<HostValueOf<const From>, ValueOf<To>> {
    check_range("upload_async", to.bytes(), Access::write);
    detail::check_lengths("upload_async", std::size(from), to.size());
    return send_bytes(detail::host_source(from).bytes, to.bytes());
  }

  template <HostRange From>
  Event upload_async(const From& from, const ImageRegion& to) const {
    return send_texels(detail::host_source(from), to);
  }

  template <DeviceRange From, WritableHostRange To>
  Event download_async(const From& from, To&& to) const requires std::same_as<HostValueOf<To>, ValueOf<From>> {
    check_range("download_async", from.bytes(), Access::read);
    detail::check_lengths("download_async", from.size(), std::size(to));
    return fetch_bytes(from.bytes(), detail::host_target(to).bytes);
  }

  template <WritableHostRange To>
  Event download_async(const ImageRegion& from, To&& to) const {
    return fetch_texels("download_async", from, detail::host_target(to));
  }

  /// Copies from the device of `source` to this queue's, through the host. `from` has been read when this returns.
  template <DeviceRange From, WritableRange To>
  requires std::same_as<ValueOf<From>, ValueOf<To>>
  void copy_from(const Queue& source, const From& from, const To& to) const {
    source.check_range("copy_from", from.bytes(), Access::read);
    check_range("copy_from", to.bytes(), Access::write);
    detail::check_lengths("copy_from", from.size(), to.size());
    copy_bytes_from(source, from.bytes(), to.bytes());
  }

 private:
  static std::uint32_t choose(const Device& device, const QueueOptions& options);

  [[nodiscard]] const detail::Timeline& timeline() const noexcept;

  [[nodiscard]] Commands begin(VkCommandBufferUsageFlags usage) const;

  [[nodiscard]] std::shared_ptr<detail::Recording> fill_list(detail::FunctionRef<Commands&> record,
                                                             VkCommandBufferUsageFlags usage) const;

  Event run(const std::shared_ptr<detail::Recording>& recording, const SubmitOptions& options) const;

  // These refuse what a transfer's copies would, in the name of the call that was made.
  void check_range(std::string_view call, const ByteRange& range, Access access) const;
  void check_region(std::string_view call, const ImageRegion& region, Access access) const;

  // The transfers, without their types.
  void upload_bytes(std::span<const std::byte> from, const ByteRange& to) const;
  void upload_texels(const detail::HostBytes<const std::byte>& from, const ImageRegion& to) const;
  void download_bytes(const ByteRange& from, std::span<std::byte> to) const;
  void download_texels(const ImageRegion& from, const detail::HostBytes<std::byte>& to) const;
  [[nodiscard]] Event send_bytes(std::span<const std::byte> from, const ByteRange& to) const;
  [[nodiscard]] Event send_texels(const detail::HostBytes<const std::byte>& from, const ImageRegion& to) const;
  [[nodiscard]] Event fetch_bytes(const ByteRange& from, std::span<std::byte> to) const;
  [[nodiscard]] Event fetch_texels(std::string_view what, const ImageRegion& from,
                                   const detail::HostBytes<std::byte>& to) const;
  void copy_bytes_from(const Queue& source, const ByteRange& from, const ByteRange& to) const;
  template <class To>
  void send_throttled(std::span<const std::byte> from, const To& to, detail::CopyTeam& team) const;
  template <class From>
  [[nodiscard]] Event fetch(const From& from, std::span<std::byte> to) const;

  Device device_;
  std::uint32_t index_;
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/command/queue.ipp>
#include <scoria/detail/command/transfers.ipp>
#endif
