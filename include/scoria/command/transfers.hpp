#pragma once

#include <concepts>
#include <iterator>
#include <memory>
#include <span>
#include <type_traits>
#include <utility>
#include <vector>

#include <scoria/command/commands.hpp>
#include <scoria/command/event.hpp>
#include <scoria/command/staging.hpp>

namespace scoria {
namespace detail {

template <class R>
using HostElement = std::remove_pointer_t<decltype(std::data(std::declval<R&>()))>;

}  // namespace detail

/// Elements side by side in the host's memory.
template <class R>
concept HostRange = requires(R& range) {
  { std::size(range) } -> std::integral;
  requires Element<detail::HostElement<R>>;
};

template <class R>
concept WritableHostRange = HostRange<R> && !std::is_const_v<detail::HostElement<R>>;

/// The type of a HostRange's elements, without `const`.
template <HostRange R>
using HostValueOf = std::remove_const_t<detail::HostElement<R>>;

namespace detail {

/// The transfers of `Owner`, which is Queue. For an image, the host's elements are texels or equal parts of them.
template <class Owner>
class Transfers {
 public:
  /// `from` has been read when this returns; later work sees the copy. A large one waits for the device as it goes.
  template <HostRange From, WritableRange To>
  requires std::same_as<HostValueOf<const From>, ValueOf<To>>
  void upload(const From& from, const To& to) const {
    upload_chunks(source("upload", from, to), to.template as<std::byte>());
  }

  template <HostRange From>
  [[nodiscard]] auto upload(const From& from, const BufferOptions& options = {}) const {
    Buffer<HostValueOf<const From>> buffer(device(), std::size(from), options);
    upload(from, buffer);
    return buffer;
  }

  template <HostRange From>
  void upload(const From& from, const ImageRegion& to) const {
    const std::span<const std::byte> bytes = source("upload", from, to);
    CopyTeam team(bytes.size());
    send_throttled(bytes, to, team);
  }

  /// Waits for the work that writes `from`; `to` is filled when this returns.
  template <DeviceRange From, WritableHostRange To>
  requires std::same_as<HostValueOf<To>, ValueOf<From>>
  void download(const From& from, To&& to) const {
    const std::span<std::byte> bytes = target("download", from, to);
    CopyTeam team(bytes.size());
    download_chunks(from.template as<const std::byte>(), [&](std::size_t at, std::span<const std::byte> chunk) {
      team.copy(bytes.data() + at, chunk.data(), chunk.size());
    });
  }

  template <DeviceRange From>
  [[nodiscard]] std::vector<ValueOf<From>> download(const From& from) const {
    std::vector<ValueOf<From>> values(from.size());
    download(from, values);
    return values;
  }

  template <WritableHostRange To>
  void download(const ImageRegion& from, To&& to) const {
    const Event done = download_async(from, to);
    try {
      done.wait();
    } catch (...) {
      // The caller's range is not borrowed beyond this call.
      if (done.delivery_) done.delivery_->cancel();
      throw;
    }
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

  // These never wait for the device, and so stage the whole range at once. They borrow the host's range until their
  // Event has been seen to happen.

  template <HostRange From, WritableRange To>
  requires std::same_as<HostValueOf<const From>, ValueOf<To>> Event upload_async(const From& from, const To& to)
  const {
    CopyTeam team(static_cast<std::size_t>(to.size_bytes()));
    return send(source("upload_async", from, to), to.template as<std::byte>(), team);
  }

  template <HostRange From>
  Event upload_async(const From& from, const ImageRegion& to) const {
    CopyTeam team(static_cast<std::size_t>(to.size_bytes()));
    return send(source("upload_async", from, to), to, team);
  }

  template <DeviceRange From, WritableHostRange To>
  requires std::same_as<HostValueOf<To>, ValueOf<From>> Event download_async(const From& from, To&& to)
  const { return fetch(from.template as<const std::byte>(), target("download_async", from, to)); }

  template <WritableHostRange To>
  Event download_async(const ImageRegion& from, To&& to) const {
    return fetch(from, target("download_async", from, to));
  }

  /// Copies from the device of `source` to this queue's, through the host. `from` has been read when this returns.
  template <DeviceRange From, WritableRange To>
  requires std::same_as<ValueOf<From>, ValueOf<To>>
  void copy_from(const Owner& source, const From& from, const To& to) const {
    check_lengths("copy_from", from.size(), to.size());
    if (source.device() == device()) return queue().submit([&](Commands& cmd) { cmd.copy(from, to); }).wait();
    const Span<std::byte> bytes = to.template as<std::byte>();
    CopyTeam team(bytes.size());
    static_cast<const Transfers&>(source).download_chunks(
        from.template as<const std::byte>(), [&](std::size_t at, std::span<const std::byte> chunk) {
          send_throttled(chunk, bytes.subspan(at, chunk.size()), team);
        });
  }

 private:
  [[nodiscard]] const Owner& queue() const noexcept { return static_cast<const Owner&>(*this); }
  [[nodiscard]] const Device& device() const noexcept { return queue().device(); }

  template <class From, class To>
  static std::span<const std::byte> source(std::string_view what, const From& from, const To& to) {
    const std::span host(std::data(from), std::size(from));
    if constexpr (DeviceRange<To>) {
      check_lengths(what, host.size(), to.size());
    } else {
      check_texels(what, to, host.size_bytes(), sizeof(HostValueOf<const From>));
    }
    return std::as_bytes(host);
  }

  template <class From, class To>
  static std::span<std::byte> target(std::string_view what, const From& from, To& to) {
    const std::span host(std::data(to), std::size(to));
    if constexpr (DeviceRange<From>) {
      check_lengths(what, from.size(), host.size());
    } else {
      check_texels(what, from, host.size_bytes(), sizeof(HostValueOf<To>));
    }
    return std::as_writable_bytes(host);
  }

  template <class To>
  Event send(std::span<const std::byte> from, const To& to, CopyTeam& team) const {
    if (from.empty()) return {};
    const Buffer<std::byte> staged = stage_upload(device(), from, team);
    return queue().submit([&](Commands& cmd) { cmd.copy(staged, to); });
  }

  template <class To>
  void send_throttled(std::span<const std::byte> from, const To& to, CopyTeam& team) const {
    auto& throttle = device().state().template slot<UploadThrottle>();
    throttle.make_room(from.size());
    throttle.add(send(from, to, team).point_, from.size());
  }

  void upload_chunks(std::span<const std::byte> from, const Span<std::byte>& to) const {
    CopyTeam team(from.size());
    const std::size_t step = chunk_bytes(from.size());
    for (std::size_t at = 0; at < from.size(); at += step) {
      const std::size_t bytes = (std::min)(step, from.size() - at);
      send_throttled(from.subspan(at, bytes), to.subspan(at, bytes), team);
    }
  }

  /// Hands each chunk to `consume(offset, bytes)` while the device fills the next ones.
  template <class Consume>
  void download_chunks(const Span<const std::byte>& from, Consume consume) const {
    const std::size_t step = chunk_bytes(from.size());
    const std::size_t count = divide_up(from.size(), step);
    const std::size_t depth = TransferTuning::depth;
    const auto length = [&](std::size_t chunk) { return (std::min)(step, from.size() - chunk * step); };
    std::vector<Buffer<std::byte>> ring;
    for (std::size_t done = 0, asked = 0; done < count; ++done) {
      for (; asked < (std::min)(count, done + depth); ++asked) {
        if (asked < depth) ring.push_back(stage_download(device(), length(asked)));
        queue().submit([&](Commands& cmd) {
          cmd.copy(from.subspan(asked * step, length(asked)), ring[asked % depth].subspan(0, length(asked)));
        });
      }
      const BufferRecord& staged = *ring[done % depth].bytes().owner->record;
      device().state().scheduler.wait_for_host(staged, false);
      staged.invalidate(0, length(done));
      consume(done * step, std::span<const std::byte>(staged.mapped(), length(done)));
    }
  }

  template <class From>
  Event fetch(const From& from, std::span<std::byte> to) const {
    if (to.empty()) return {};
    const Buffer<std::byte> staged = stage_download(device(), to.size());
    auto delivery = std::make_shared<Delivery>(staged.bytes().owner->record, to);
    Event event = queue().submit([&](Commands& cmd) {
      cmd.copy(from, staged);
      cmd.retain(std::make_shared<Delivery::Trigger>(delivery));
    });
    event.delivery_ = std::move(delivery);
    return event;
  }
};

}  // namespace detail
}  // namespace scoria
