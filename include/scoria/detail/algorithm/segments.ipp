#pragma once

#include <cstddef>
#include <cstdint>
#include <utility>

#include <scoria/algorithm/segments.hpp>
#include <scoria/detail/memory/buffer_record.hpp>

namespace scoria {

SCORIA_DETAIL_INLINE Segments Segments::offsets(Span<const std::uint32_t> offsets) {
  detail::check_not_moved_from("Segments::offsets", offsets.bytes());
  if (offsets.empty()) {
    detail::fail(ErrorKind::invalid_argument,
                 "Segments::offsets: the span is empty, but n segments take n + 1 offsets.");
  }
  return {std::move(offsets), 0};
}

SCORIA_DETAIL_INLINE std::size_t Segments::count_in(std::size_t elements) const {
  if (row_length_ == 0) return offsets_.size() - 1;
  if (elements % row_length_ != 0) {
    detail::fail(ErrorKind::invalid_argument, "Rows of ", row_length_, " do not divide a span of ", elements,
                 " elements. Take a subspan, or use Segments::offsets.");
  }
  return elements / row_length_;
}

SCORIA_DETAIL_INLINE Segments::Segments(Span<const std::uint32_t> offsets, std::uint32_t row_length)
    : offsets_(std::move(offsets)), row_length_(row_length) {}

SCORIA_DETAIL_INLINE Span<const std::uint32_t> detail::offsets_of(const Segments* segments) {
  return segments != nullptr ? segments->offset_span() : Span<const std::uint32_t>();
}

}  // namespace scoria
