#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>

#include <scoria/detail/core/linkage.hpp>
#include <scoria/detail/core/size.hpp>
#include <scoria/memory/span.hpp>

namespace scoria {

/// How a span is cut into consecutive segments.
class Segments {
 public:
  /// Segment i is the elements from `offsets[i]` up to `offsets[i + 1]`, so n segments take n + 1 rising offsets.
  /// Offsets past the span's end count as its end.
  [[nodiscard]] static Segments offsets(Span<const std::uint32_t> offsets);

  /// Rows of one length, which must divide the span's.
  template <std::integral Length>
  [[nodiscard]] static Segments rows(Length length) {
    if (length == 0) detail::fail(ErrorKind::invalid_argument, "Segments::rows: the length is 0; give at least 1.");
    return {{}, detail::checked_cast<std::uint32_t>(length, "Segments::rows: the length")};
  }

  /// Empty for rows.
  [[nodiscard]] const Span<const std::uint32_t>& offset_span() const noexcept { return offsets_; }
  /// 0 for offsets.
  [[nodiscard]] std::uint32_t row_length() const noexcept { return row_length_; }

  /// The number of segments in a span of `elements`.
  [[nodiscard]] std::size_t count_in(std::size_t elements) const;

  // Copies only, so that there are always offsets or a length.
  Segments(const Segments&) = default;
  Segments& operator=(const Segments&) = default;

 private:
  Segments(Span<const std::uint32_t> offsets, std::uint32_t row_length);

  Span<const std::uint32_t> offsets_;
  std::uint32_t row_length_;
};

namespace detail {

/// Empty for rows, and for a call with no segments.
[[nodiscard]] Span<const std::uint32_t> offsets_of(const Segments* segments);

}  // namespace detail

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/algorithm/segments.ipp>
#endif
