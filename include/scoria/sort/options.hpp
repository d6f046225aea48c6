#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>

#include <scoria/core/half.hpp>
#include <scoria/detail/dispatch/number_type.hpp>
#include <scoria/memory/span.hpp>

namespace scoria {

/// An integer of 8 to 64 bits, `half`, `float` or `double`.
template <class T>
concept SortKey = std::same_as<T, std::remove_cv_t<T>> &&
    ((std::integral<T> && !std::same_as<T, bool> && sizeof(T) <= 8) || std::same_as<T, half> ||
     std::same_as<T, float> || std::same_as<T, double>);

/// `void` for none, or a trivially copyable type of whole 32-bit words, at most 1 KiB of them.
template <class T>
concept SortValue = std::is_void_v<T> ||(Element<T> && !std::is_const_v<T> && sizeof(T) % 4 == 0 && sizeof(T) <= 1024);

enum class Order { ascending, descending };

struct SortOptions {
  Order order = Order::ascending;
  /// Unsigned keys can be sorted by the bits from `begin_bit` up to, not including, `end_bit` (empty: all the rest).
  std::uint32_t begin_bit = 0;
  std::optional<std::uint32_t> end_bit = {};
  /// One element on the device that says, each time the list runs, how many of the keys to sort. It is clamped to the
  /// span, and the elements past it are left alone.
  Span<const std::uint32_t> count = {};
  /// At least `scratch_bytes` bytes at a multiple of 16, with any contents. Empty: taken from the list.
  Span<std::byte> scratch = {};
};

/// The most keys of one sort.
inline constexpr std::size_t sort_limit = UINT32_MAX;

namespace detail {

/// A sort's types, as its kernels see them.
struct SortTypes {
  NumberType key;
  std::uint32_t value_bytes;
};

template <SortKey Key, SortValue Value>
[[nodiscard]] constexpr SortTypes sort_types() noexcept {
  SortTypes types{number_type<Key>, 0};
  if constexpr (!std::is_void_v<Value>) types.value_bytes = sizeof(Value);
  return types;
}

/// What a sort without values has in place of them, so that its members with values can be declared.
struct Valueless {};
template <class Value>
using ValueOrNone = std::conditional_t<std::is_void_v<Value>, Valueless, Value>;

}  // namespace detail
}  // namespace scoria
