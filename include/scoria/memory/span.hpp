#pragma once

#include <algorithm>
#include <concepts>
#include <cstddef>
#include <memory>
#include <string_view>
#include <type_traits>
#include <utility>

#include <scoria/core/error.hpp>
#include <scoria/detail/core/linkage.hpp>

namespace scoria {

namespace detail {
struct BufferOwner;

/// The offset of a moved-from span, which has no owner. It tells a mistake from an option that was left empty.
inline constexpr VkDeviceSize moved_from_offset = VkDeviceSize{1} << 63U;
}  // namespace detail

/// What a buffer can hold.
template <class T>
concept Element = std::is_trivially_copyable_v<T>;

/// The bytes of a Buffer or Span, without their type. It owns nothing: use it while its source lives.
struct ByteRange {
  const detail::BufferOwner* owner = nullptr;
  VkDeviceSize offset = 0;
  VkDeviceSize size = 0;

  [[nodiscard]] VkBuffer handle() const noexcept;
  /// 0 for a range of no buffer, or of a host's buffer that has no address.
  [[nodiscard]] VkDeviceAddress address() const noexcept;
  [[nodiscard]] bool overlaps(const ByteRange& other) const noexcept;
};

template <Element T>
class Span;

namespace detail {

template <Element T>
[[nodiscard]] const std::shared_ptr<const BufferOwner>& owner_of(const Span<T>& span) noexcept {
  return span.owner_;
}

}  // namespace detail

/// Consecutive elements of a buffer. `Span<const T>` can only be read. A span keeps its buffer's memory alive.
template <Element T>
class Span {
 public:
  using element_type = T;
  using value_type = std::remove_const_t<T>;

  Span() = default;
  Span(std::shared_ptr<const detail::BufferOwner> owner, VkDeviceSize byte_offset, std::size_t count) noexcept
      : owner_(std::move(owner)), offset_(byte_offset), count_(count) {}
  template <Element U>
  requires std::same_as<const U, T> &&(!std::is_const_v<U>)Span(const Span<U>& other) noexcept
      : Span(other.owner_, other.offset_, other.count_) {}

  Span(const Span&) = default;
  Span& operator=(const Span&) = default;
  Span(Span&& other) noexcept { *this = std::move(other); }
  /// Leaves `other` empty. Commands and transfers refuse it until it is assigned to.
  Span& operator=(Span&& other) noexcept {
    owner_ = std::exchange(other.owner_, nullptr);
    offset_ = std::exchange(other.offset_, detail::moved_from_offset);
    count_ = std::exchange(other.count_, 0);
    return *this;
  }

  [[nodiscard]] std::size_t size() const noexcept { return count_; }
  [[nodiscard]] bool empty() const noexcept { return count_ == 0; }
  [[nodiscard]] VkDeviceSize size_bytes() const noexcept { return VkDeviceSize{count_} * sizeof(T); }
  /// From the start of `handle()`, in bytes.
  [[nodiscard]] VkDeviceSize offset() const noexcept { return offset_ == detail::moved_from_offset ? 0 : offset_; }
  [[nodiscard]] VkBuffer handle() const noexcept { return bytes().handle(); }
  [[nodiscard]] VkDeviceAddress address() const noexcept { return bytes().address(); }
  [[nodiscard]] ByteRange bytes() const noexcept { return {owner_.get(), offset_, size_bytes()}; }
  [[nodiscard]] const Span& span() const& noexcept { return *this; }
  [[nodiscard]] Span span() const&& noexcept { return *this; }

  [[nodiscard]] Span subspan(std::size_t first, std::size_t length) const {
    if (first > count_ || length > count_ - first) {
      detail::fail(ErrorKind::invalid_argument, "subspan(", first, ", ", length, ") leaves the span's ", count_,
                   " elements.");
    }
    return {owner_, offset_ + VkDeviceSize{first} * sizeof(T), length};
  }
  /// From `first` to the end.
  [[nodiscard]] Span subspan(std::size_t first) const { return subspan(first, count_ - (std::min)(first, count_)); }

  /// The same bytes as elements of `U`.
  template <Element U>
  [[nodiscard]] auto as() const {
    if (size_bytes() % sizeof(U) != 0 || offset_ % alignof(U) != 0) {
      detail::fail(ErrorKind::invalid_argument, "A span of ", size_bytes(), " bytes at offset ", offset_,
                   " cannot be read as elements of ", sizeof(U), " bytes aligned to ", alignof(U), ".");
    }
    return Span<std::conditional_t<std::is_const_v<T>, const U, U>>(owner_, offset_,
                                                                    static_cast<std::size_t>(size_bytes() / sizeof(U)));
  }

 private:
  template <Element>
  friend class Span;
  template <Element U>
  friend const std::shared_ptr<const detail::BufferOwner>& detail::owner_of(const Span<U>& span) noexcept;

  std::shared_ptr<const detail::BufferOwner> owner_;
  VkDeviceSize offset_ = 0;
  std::size_t count_ = 0;
};

namespace detail {

void check_lengths(std::string_view what, std::size_t from, std::size_t to);
void check_not_moved_from(std::string_view call, const ByteRange& range, std::string_view what = "a range");

}  // namespace detail

/// A Buffer or a Span.
template <class R>
concept DeviceRange = requires(const std::remove_cvref_t<R>& range) {
  { range.bytes() } -> std::same_as<ByteRange>;
  { range.span() } -> std::convertible_to<Span<typename std::remove_cvref_t<R>::element_type>>;
};

/// The type of a DeviceRange's elements, without `const`.
template <DeviceRange R>
using ValueOf = typename std::remove_cvref_t<R>::value_type;

/// A Buffer, or a Span whose elements are not `const`.
template <class R>
concept WritableRange = DeviceRange<R> && !std::is_const_v<typename std::remove_cvref_t<R>::element_type>;

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/memory/span.ipp>
#endif
