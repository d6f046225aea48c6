#pragma once

#include <cstddef>
#include <utility>

#include <scoria/memory/span.hpp>

namespace scoria {

/// Device memory for the commands that are recorded while this or a span of it lives; later commands of the list reuse
/// it. It starts at a multiple of 256 bytes, and its contents are undefined on every run of the list.
class Scratch {
 public:
  Scratch() = default;
  Scratch(Scratch&&) noexcept = default;
  Scratch& operator=(Scratch&&) noexcept = default;

  [[nodiscard]] const Span<std::byte>& span() const& noexcept { return span_; }
  [[nodiscard]] Span<std::byte> span() const&& noexcept { return span_; }

 private:
  friend class Commands;

  explicit Scratch(Span<std::byte> span) noexcept : span_(std::move(span)) {}

  Span<std::byte> span_;
};

}  // namespace scoria
