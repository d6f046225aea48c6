#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <optional>
#include <utility>

#include <scoria/detail/core/size.hpp>
#include <scoria/memory/span.hpp>

namespace scoria {
namespace detail {

struct Grid {
  template <std::integral X, std::integral Y = int, std::integral Z = int>
  explicit Grid(X x, Y y = 1, Z z = 1)
      : counts{checked_cast<std::uint32_t>(x, "A dispatch's size in x"),
               checked_cast<std::uint32_t>(y, "A dispatch's size in y"),
               checked_cast<std::uint32_t>(z, "A dispatch's size in z")} {}

  std::array<std::uint32_t, 3> counts;
};

}  // namespace detail

/// At least this many threads: whole workgroups run, so the shader checks its bounds.
struct Threads : detail::Grid {
  using Grid::Grid;
};

/// This many workgroups.
struct Groups : detail::Grid {
  using Grid::Grid;
};

/// As many workgroups as three words on the device say when the dispatch runs.
struct Indirect {
  Span<const std::uint32_t> groups;
};

/// At least as many threads in x as one word on the device says when the dispatch runs.
struct IndirectThreads {
  Span<const std::uint32_t> count;
  /// A larger count is taken as this. By default, the most that the device can dispatch.
  std::optional<std::size_t> limit = {};
};

/// A thread for each of any number of elements below 2^32, in as many rows of workgroups as that takes. The shader
/// includes <scoria/shaders/elements.glsl> and compares `element_index()` with its count.
class Elements {
 public:
  template <std::integral Count>
  explicit Elements(Count count) : most_(detail::checked_cast<std::uint32_t>(count, "The number of Elements")) {}

  /// As many as one word on the device says when the dispatch runs, up to `limit`.
  explicit Elements(Span<const std::uint32_t> count, std::size_t limit = UINT32_MAX)
      : count_(std::move(count)), most_(detail::checked_cast<std::uint32_t>(limit, "The limit of Elements")) {}

  [[nodiscard]] const std::optional<Span<const std::uint32_t>>& device_count() const noexcept { return count_; }
  /// The count on the host, or the limit of that on the device.
  [[nodiscard]] std::uint32_t most() const noexcept { return most_; }

 private:
  std::optional<Span<const std::uint32_t>> count_;
  std::uint32_t most_;
};

}  // namespace scoria
