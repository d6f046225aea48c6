#pragma once

#include <concepts>
#include <cstddef>
#include <memory>
#include <type_traits>
#include <utility>

#include <scoria/detail/core/linkage.hpp>
#include <scoria/detail/core/size.hpp>
#include <scoria/device/device.hpp>
#include <scoria/memory/options.hpp>
#include <scoria/memory/span.hpp>

namespace scoria {

namespace detail {

[[nodiscard]] std::shared_ptr<const BufferOwner> make_buffer(const Device& device, VkDeviceSize bytes,
                                                             const BufferOptions& options);
[[nodiscard]] std::shared_ptr<const BufferOwner> wrap_buffer(const Device& device, VkBuffer buffer, VkDeviceSize bytes,
                                                             std::size_t alignment, const HostBuffer& host, bool owned);

}  // namespace detail

/// An array in a device's memory; its first contents are undefined. It may be destroyed while work on it is in
/// flight: the memory is released when that has finished. As with a Span, `const` guards the handle, not the elements.
template <Element T>
class Buffer {
 public:
  using element_type = T;
  using value_type = std::remove_const_t<T>;

  /// Empty. So is a moved-from buffer, but commands and transfers refuse that.
  Buffer() = default;

  template <std::integral Count>
  Buffer(const Device& device, Count count, const BufferOptions& options = {})
      : Buffer(detail::make_buffer(device, byte_size(count), options), 0, count) {}

  /// Uses the host's buffer, which must outlive all work recorded on it.
  template <std::integral Count>
  [[nodiscard]] static Buffer wrap(const Device& device, VkBuffer buffer, Count count, const HostBuffer& host = {}) {
    return from_host(device, buffer, count, host, false);
  }
  /// Takes over the host's buffer, and `host.memory` if given.
  template <std::integral Count>
  [[nodiscard]] static Buffer adopt(const Device& device, VkBuffer buffer, Count count, const HostBuffer& host = {}) {
    return from_host(device, buffer, count, host, true);
  }

  Buffer(Buffer&&) noexcept = default;
  Buffer& operator=(Buffer&&) noexcept = default;

  [[nodiscard]] std::size_t size() const noexcept { return all_.size(); }
  [[nodiscard]] bool empty() const noexcept { return all_.empty(); }
  [[nodiscard]] VkDeviceSize size_bytes() const noexcept { return all_.size_bytes(); }
  [[nodiscard]] VkBuffer handle() const noexcept { return all_.handle(); }
  [[nodiscard]] VkDeviceAddress address() const noexcept { return all_.address(); }
  [[nodiscard]] ByteRange bytes() const noexcept { return all_.bytes(); }

  [[nodiscard]] const Span<T>& span() const& noexcept { return all_; }
  [[nodiscard]] Span<T> span() const&& noexcept { return all_; }
  operator Span<T>() const noexcept { return all_; }
  operator Span<const T>() const noexcept requires(!std::is_const_v<T>) { return all_; }
  [[nodiscard]] Span<T> subspan(std::size_t first, std::size_t length) const { return all_.subspan(first, length); }
  [[nodiscard]] Span<T> subspan(std::size_t first) const { return all_.subspan(first); }
  template <Element U>
  [[nodiscard]] auto as() const {
    return all_.template as<U>();
  }

 private:
  Buffer(std::shared_ptr<const detail::BufferOwner> owner, VkDeviceSize offset, std::integral auto count)
      : all_(std::move(owner), offset, static_cast<std::size_t>(count)) {}

  static VkDeviceSize byte_size(std::integral auto count) {
    return detail::checked_multiply(detail::checked_cast<std::size_t>(count, "A buffer's element count"), sizeof(T),
                                    "A buffer's size in bytes");
  }

  static Buffer from_host(const Device& device, VkBuffer buffer, std::integral auto count, const HostBuffer& host,
                          bool owned) {
    return {detail::wrap_buffer(device, buffer, byte_size(count), alignof(T), host, owned), host.offset, count};
  }

  Span<T> all_;
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/memory/buffer.ipp>
#endif
