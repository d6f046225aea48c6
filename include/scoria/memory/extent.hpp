#pragma once

#include <concepts>
#include <cstdint>
#include <string>

#include <scoria/detail/core/linkage.hpp>
#include <scoria/detail/core/size.hpp>

namespace scoria {

/// A size in texels. The number of lengths it is given is its rank; the others are 1.
struct Extent {
  std::uint32_t width = 0;
  std::uint32_t height = 1;
  std::uint32_t depth = 1;
  std::uint32_t rank = 1;

  Extent() = default;
  Extent(std::integral auto w) : width(detail::checked_cast<std::uint32_t>(w, "A width")) {}
  Extent(std::integral auto w, std::integral auto h) : Extent(w) {
    height = detail::checked_cast<std::uint32_t>(h, "A height");
    rank = 2;
  }
  Extent(std::integral auto w, std::integral auto h, std::integral auto d) : Extent(w, h) {
    depth = detail::checked_cast<std::uint32_t>(d, "A depth");
    rank = 3;
  }

  friend bool operator==(const Extent&, const Extent&) = default;
};

/// An Extent of exactly `N` lengths.
template <std::uint32_t N>
struct ExtentOf : Extent {
  template <std::integral... Lengths>
  requires(sizeof...(Lengths) == N) ExtentOf(Lengths... lengths) : Extent(lengths...) {}

  ExtentOf(const Extent& extent) : Extent(extent) {
    if (rank != N) {
      detail::fail(ErrorKind::invalid_argument, "An image of ", N, " dimensions was given an extent of ", rank, ".");
    }
  }
};

/// A texel's position.
struct Offset {
  std::uint32_t x = 0;
  std::uint32_t y = 0;
  std::uint32_t z = 0;

  Offset() = default;
  template <std::integral X, std::integral Y = int, std::integral Z = int>
  Offset(X column, Y row = 0, Z slice = 0)
      : x(detail::checked_cast<std::uint32_t>(column, "An x offset")),
        y(detail::checked_cast<std::uint32_t>(row, "A y offset")),
        z(detail::checked_cast<std::uint32_t>(slice, "A z offset")) {}
};

namespace detail {

[[nodiscard]] std::string describe(const Extent& extent);

[[nodiscard]] Extent level_extent(Extent extent, std::uint32_t level) noexcept;

}  // namespace detail
}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/memory/extent.ipp>
#endif
