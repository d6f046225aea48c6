#pragma once

#include <concepts>
#include <cstddef>
#include <optional>
#include <string>
#include <type_traits>

#include <scoria/core/half.hpp>
#include <scoria/core/scalar_kind.hpp>
#include <scoria/memory/span.hpp>

namespace scoria {

namespace detail {

/// What is known of a C++ type when it is checked against a shader's.
struct ElementType {
  std::size_t bytes = 0;
  /// Nothing for a struct, an array or an enumeration, of which only the size is checked.
  std::optional<ScalarKind> kind = {};

  friend bool operator==(const ElementType&, const ElementType&) = default;
};

template <class T>
[[nodiscard]] constexpr ElementType element_type() noexcept {
  if constexpr (std::same_as<T, bool>) {
    return {sizeof(T), ScalarKind::boolean};
  } else if constexpr (std::integral<T>) {
    return {sizeof(T), std::is_signed_v<T> ? ScalarKind::signed_integer : ScalarKind::unsigned_integer};
  } else if constexpr (std::floating_point<T> || std::same_as<T, half>) {
    return {sizeof(T), ScalarKind::floating};
  } else {
    return {sizeof(T)};
  }
}

}  // namespace detail

/// A Buffer, a Span or one value on the host, of any type. The call that takes it checks the type.
class Argument {
 public:
  /// None.
  Argument() = default;

  template <DeviceRange Range>
  Argument(const Range& range)
      : type_(detail::element_type<ValueOf<Range>>()), span_(range.span().template as<std::byte>()) {
    if constexpr (WritableRange<Range>) writable_ = range.span().template as<std::byte>();
  }

  template <Element T>
  requires(!DeviceRange<T> && !std::is_pointer_v<T>) Argument(const T& value)
      : type_(detail::element_type<T>()), value_(reinterpret_cast<const char*>(&value), sizeof value) {}

  [[nodiscard]] const detail::ElementType& type() const noexcept { return type_; }
  /// The bytes of a value; empty for a span.
  [[nodiscard]] const std::string& value() const noexcept { return value_; }
  /// The bytes of a span; empty for a value.
  [[nodiscard]] const Span<const std::byte>& memory() const noexcept { return span_; }
  /// The same, unless the span's elements are `const`.
  [[nodiscard]] const std::optional<Span<std::byte>>& writable() const noexcept { return writable_; }
  /// The number of elements of a span.
  [[nodiscard]] std::size_t length() const noexcept { return span_.empty() ? 0 : span_.size() / type_.bytes; }

 private:
  detail::ElementType type_;
  Span<const std::byte> span_;
  std::optional<Span<std::byte>> writable_;
  std::string value_;
};

}  // namespace scoria
