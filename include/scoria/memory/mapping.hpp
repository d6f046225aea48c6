#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <utility>

#include <scoria/memory/span.hpp>

namespace scoria {

/// The host's view of a range of a buffer in `Memory::upload` or `Memory::readback`. Making one waits for the submitted
/// work that conflicts with it. Work submitted after its end, or after `flush`, sees what the host wrote.
template <Element T>
class Mapping {
 public:
  explicit Mapping(Span<T> range) : range_(std::move(range)) {
    if (range_.empty()) return;
    if (record().mapped() == nullptr) {
      detail::fail(ErrorKind::invalid_argument, "map: ", record().label(),
                   " is not mapped. Create it with Memory::upload or Memory::readback, or go through a Queue.");
    }
    record().device->scheduler.wait_for_host(record(), !std::is_const_v<T>);
    record().invalidate(range_.offset(), range_.size_bytes());
  }
  Mapping(Mapping&&) noexcept = default;
  Mapping& operator=(Mapping other) noexcept {
    std::swap(range_, other.range_);
    return *this;
  }
  ~Mapping() {
    try {
      flush();
    } catch (...) {  // NOLINT(bugprone-empty-catch): call flush to hear of a failure
    }
  }

  void flush() const {
    if (!std::is_const_v<T> && !range_.empty()) record().flush(range_.offset(), range_.size_bytes());
  }

  [[nodiscard]] std::size_t size() const noexcept { return range_.size(); }
  [[nodiscard]] T* data() const noexcept {
    return range_.empty() ? nullptr : reinterpret_cast<T*>(record().mapped() + range_.offset());
  }
  [[nodiscard]] T* begin() const noexcept { return data(); }
  [[nodiscard]] T* end() const noexcept { return data() + size(); }
  T& operator[](std::size_t index) const noexcept { return data()[index]; }

 private:
  [[nodiscard]] const detail::BufferRecord& record() const noexcept { return *range_.bytes().owner->record; }

  Span<T> range_;
};

/// To read and write: it waits for the range's readers too, unless the elements are `const`.
template <DeviceRange R>
[[nodiscard]] Mapping<typename R::element_type> map(const R& range) {
  return Mapping<typename R::element_type>(range.span());
}

}  // namespace scoria
