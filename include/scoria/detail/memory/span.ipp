#pragma once

#include <cstddef>
#include <string_view>

#include <scoria/detail/memory/buffer_record.hpp>
#include <scoria/memory/span.hpp>

namespace scoria {

SCORIA_DETAIL_INLINE VkBuffer ByteRange::handle() const noexcept {
  return owner != nullptr ? owner->record->buffer.get() : VK_NULL_HANDLE;
}

SCORIA_DETAIL_INLINE VkDeviceAddress ByteRange::address() const noexcept {
  return owner != nullptr && owner->record->address != 0 ? owner->record->address + offset : 0;
}

SCORIA_DETAIL_INLINE bool ByteRange::overlaps(const ByteRange& other) const noexcept {
  return size != 0 && other.size != 0 && handle() == other.handle() && offset < other.offset + other.size &&
         other.offset < offset + size;
}

namespace detail {

SCORIA_DETAIL_INLINE void check_lengths(std::string_view what, std::size_t from, std::size_t to) {
  if (from != to) {
    fail(ErrorKind::invalid_argument, what, ": the source has ", from, " elements and the target ", to,
         ". Take a subspan of the longer.");
  }
}

SCORIA_DETAIL_INLINE void check_not_moved_from(std::string_view call, const ByteRange& range, std::string_view what) {
  if (range.owner == nullptr && range.offset == moved_from_offset) {
    fail(ErrorKind::invalid_argument, call, ": ", what,
         " is of a Buffer or Span that was moved from. Use the one that it was moved to.");
  }
}

}  // namespace detail

}  // namespace scoria
