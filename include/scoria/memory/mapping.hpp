#pragma once

#include <cstddef>
#include <type_traits>
#include <utility>

#include <scoria/detail/core/linkage.hpp>
#include <scoria/memory/span.hpp>

namespace scoria {

namespace detail {

/// Waits until the host may read, or write, the range, and gives its address there; null if it is empty.
[[nodiscard]] std::byte* map_bytes(const ByteRange& range, bool writes);
void flush_bytes(const ByteRange& range);

}  // namespace detail

/// The host's view of a range of a buffer in `Memory::upload` or `Memory::readback`. Making one waits for the submitted
/// work that conflicts with it. Work submitted after its end, or after `flush`, sees what the host wrote.
template <Element T>
class Mapping {
 public:
  explicit Mapping(Span<T> range)
      : range_(std::move(range)), data_(reinterpret_cast<T*>(detail::map_bytes(range_.bytes(), !std::is_const_v<T>))) {}

  Mapping(Mapping&&) noexcept = default;
  Mapping& operator=(Mapping other) noexcept {
    std::swap(range_, other.range_);
    std::swap(data_, other.data_);
    return *this;
  }
  ~Mapping() {
    try {
      flush();
    } catch (...) {  // NOLINT(bugprone-empty-catch): call flush to hear of a failure
    }
  }

  void flush() const {
    if (!std::is_const_v<T> && !range_.empty()) detail::flush_bytes(range_.bytes());
  }

  [[nodiscard]] std::size_t size() const noexcept { return range_.size(); }
  [[nodiscard]] T* data() const noexcept { return range_.empty() ? nullptr : data_; }
  [[nodiscard]] T* begin() const noexcept { return data(); }
  [[nodiscard]] T* end() const noexcept { return data() + size(); }
  T& operator[](std::size_t index) const noexcept { return data()[index]; }

 private:
  Span<T> range_;
  T* data_;
};

/// To read and write: it waits for the range's readers too, unless the elements are `const`.
template <DeviceRange R>
[[nodiscard]] Mapping<typename R::element_type> map(const R& range) {
  return Mapping<typename R::element_type>(range.span());
}

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/memory/mapping.ipp>
#endif
