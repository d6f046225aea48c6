#pragma once

#include <concepts>
#include <cstddef>
#include <iterator>
#include <span>
#include <type_traits>
#include <utility>

#include <scoria/memory/span.hpp>

namespace scoria {

namespace detail {

template <class R>
using HostElement = std::remove_pointer_t<decltype(std::data(std::declval<R&>()))>;

}  // namespace detail

/// Elements side by side in the host's memory.
template <class R>
concept HostRange = requires(R& range) {
  { std::size(range) } -> std::integral;
  requires Element<detail::HostElement<R>>;
};

template <class R>
concept WritableHostRange = HostRange<R> && !std::is_const_v<detail::HostElement<R>>;

/// The type of a HostRange's elements, without `const`.
template <HostRange R>
using HostValueOf = std::remove_const_t<detail::HostElement<R>>;

namespace detail {

/// A HostRange without its type.
template <class Byte>
struct HostBytes {
  std::span<Byte> bytes;
  std::size_t element_bytes;
};

[[nodiscard]] HostBytes<const std::byte> host_source(const HostRange auto& range) {
  return {std::as_bytes(std::span(std::data(range), std::size(range))), sizeof(*std::data(range))};
}

[[nodiscard]] HostBytes<std::byte> host_target(WritableHostRange auto& range) {
  return {std::as_writable_bytes(std::span(std::data(range), std::size(range))), sizeof(*std::data(range))};
}

}  // namespace detail

}  // namespace scoria
