#pragma once

#include <concepts>
#include <memory>
#include <utility>

#include <scoria/memory/span.hpp>

namespace scoria {

/// An array in a device's memory; its first contents are undefined. It may be destroyed while work on it is in
/// flight: the memory is released when that has finished. As with a Span, `const` guards the handle, not the elements.
template <Element T>
class Buffer {
 public:
  using element_type = T;
  using value_type = std::remove_const_t<T>;

  /// Empty, as a moved-from buffer is.
  Buffer() = default;

  template <std::integral Count>
  Buffer(const Device& device, Count count, const BufferOptions& options = {})
      : Buffer(device, detail::create_buffer(device.state(), byte_size(count), options), 0, count) {}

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

  [[nodiscard]] const Span<T>& span() const noexcept { return all_; }
  operator Span<T>() const noexcept { return all_; }
  operator Span<const T>() const noexcept requires(!std::is_const_v<T>) { return all_; }
  [[nodiscard]] Span<T> subspan(std::size_t first, std::size_t length) const { return all_.subspan(first, length); }
  [[nodiscard]] Span<T> subspan(std::size_t first) const { return all_.subspan(first); }
  template <Element U>
  [[nodiscard]] auto as() const {
    return all_.template as<U>();
  }

 private:
  Buffer(const Device& device, std::shared_ptr<detail::BufferRecord> record, VkDeviceSize offset,
         std::integral auto count)
      : all_(std::make_shared<const detail::BufferOwner>(detail::BufferOwner{device, std::move(record)}), offset,
             static_cast<std::size_t>(count)) {}

  static VkDeviceSize byte_size(std::integral auto count) {
    return detail::checked_multiply(detail::checked_cast<std::size_t>(count, "A buffer's element count"), sizeof(T),
                                    "A buffer's size in bytes");
  }

  static Buffer from_host(const Device& device, VkBuffer buffer, std::integral auto count, const HostBuffer& host,
                          bool owned) {
    if (host.offset % alignof(T) != 0) {
      detail::fail(ErrorKind::invalid_argument, "The offset ", host.offset,
                   " into the host's buffer is no multiple of ", "the elements' alignment, ", alignof(T), ".");
    }
    return {device, detail::host_buffer(device.state(), buffer, byte_size(count), host, owned), host.offset, count};
  }

  Span<T> all_;
};

}  // namespace scoria
