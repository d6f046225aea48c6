#pragma once

#include <cstddef>

#include <scoria/algorithm/number.hpp>
#include <scoria/memory/span.hpp>

namespace scoria {

/// Cuts a span wherever a key differs from the one before. As in the sort, -0 equals +0 and all NaNs are equal.
class Runs {
 public:
  template <DeviceRange Keys>
  requires RealNumber<ValueOf<Keys>>
  explicit Runs(const Keys& keys)
      : keys_(keys.span().template as<std::byte>()), type_(detail::number_type<ValueOf<Keys>>) {}

  [[nodiscard]] const Span<const std::byte>& key_bytes() const noexcept { return keys_; }
  [[nodiscard]] detail::NumberType key_type() const noexcept { return type_; }
  [[nodiscard]] std::size_t size() const noexcept { return keys_.size() / type_.bytes; }

 private:
  Span<const std::byte> keys_;
  detail::NumberType type_;
};

}  // namespace scoria
