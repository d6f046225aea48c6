#pragma once

// Spans without their types, so that a dispatcher is compiled once for all of them.

#include <cstddef>
#include <cstdint>

#include <scoria/memory/span.hpp>

namespace scoria::detail {

using Bytes = Span<std::byte>;
using ConstBytes = Span<const std::byte>;
using ConstWords = Span<const std::uint32_t>;

template <class T>
[[nodiscard]] auto bytes_of(const Span<T>& span) {
  return span.template as<std::byte>();
}

/// Whether an optional span was given. One that was not reaches a shader as a null address.
template <class T>
[[nodiscard]] bool is_given(const Span<T>& span) noexcept {
  return span.bytes().owner != nullptr;
}

}  // namespace scoria::detail
