// The types of keys as data, so that one piece of code serves them all.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>

namespace bench {

struct KeyType {
  enum class Kind { unsigned_integer, signed_integer, floating };

  Kind kind = Kind::unsigned_integer;
  unsigned bits = 32;

  [[nodiscard]] constexpr std::size_t bytes() const { return bits / 8; }
  [[nodiscard]] constexpr bool is_signed_integer() const { return kind == Kind::signed_integer; }
  [[nodiscard]] constexpr bool is_floating() const { return kind == Kind::floating; }
  /// Such as "u32".
  [[nodiscard]] std::string name() const {
    return (is_floating() ? 'f' : is_signed_integer() ? 'i' : 'u') + std::to_string(bits);
  }
};

namespace key_types {

inline constexpr KeyType u8{KeyType::Kind::unsigned_integer, 8};
inline constexpr KeyType u16{KeyType::Kind::unsigned_integer, 16};
inline constexpr KeyType u32{KeyType::Kind::unsigned_integer, 32};
inline constexpr KeyType u64{KeyType::Kind::unsigned_integer, 64};
inline constexpr KeyType i8{KeyType::Kind::signed_integer, 8};
inline constexpr KeyType i16{KeyType::Kind::signed_integer, 16};
inline constexpr KeyType i32{KeyType::Kind::signed_integer, 32};
inline constexpr KeyType i64{KeyType::Kind::signed_integer, 64};
inline constexpr KeyType f16{KeyType::Kind::floating, 16};
inline constexpr KeyType f32{KeyType::Kind::floating, 32};
inline constexpr KeyType f64{KeyType::Kind::floating, 64};

}  // namespace key_types

/// Returns `visit(Word{})` for the unsigned integer that is as wide as `type`.
template <class Visit>
auto with_word(KeyType type, const Visit& visit) {
  if (type.bits == 8) return visit(std::uint8_t{});
  if (type.bits == 16) return visit(std::uint16_t{});
  return type.bits == 32 ? visit(std::uint32_t{}) : visit(std::uint64_t{});
}

/// Returns `visit(Key{})` for the C++ type that `type` stands for.
template <class Half, class Visit>
auto with_key(KeyType type, const Visit& visit) {
  if (type.is_floating()) {
    if (type.bits == 16) return visit(Half{});
    return type.bits == 32 ? visit(float{}) : visit(double{});
  }
  if (!type.is_signed_integer()) return with_word(type, visit);
  if (type.bits == 8) return visit(std::int8_t{});
  if (type.bits == 16) return visit(std::int16_t{});
  return type.bits == 32 ? visit(std::int32_t{}) : visit(std::int64_t{});
}

}  // namespace bench
