// What the types of a call's arguments say about its push constants, worked out at compile time.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

#include <scoria/command/access.hpp>
#include <scoria/core/half.hpp>

namespace scoria::detail {

/// `bytes` is all that is no number, such as a struct.
enum class PushKind : std::uint8_t { bytes, address, signed_integer, unsigned_integer, floating };

/// One argument among the push constants.
struct PushValue {
  PushKind kind = PushKind::bytes;
  std::size_t bytes = 0;
  std::size_t alignment = 1;
  std::size_t offset = 0;    ///< Where it would lie in a C++ struct of them all.
  std::size_t position = 0;  ///< In the call, from 1.

  [[nodiscard]] constexpr std::size_t end() const noexcept { return offset + bytes; }
  [[nodiscard]] constexpr bool is_number() const noexcept { return kind > PushKind::address; }
  /// At the end of a struct.
  [[nodiscard]] constexpr std::size_t most_padding() const noexcept { return bytes > alignment ? alignment - 1 : 0; }
};

template <class T>
[[nodiscard]] constexpr PushValue push_value() noexcept {
  if constexpr (std::same_as<T, BufferAccess>) {
    return {PushKind::address, sizeof(VkDeviceAddress), alignof(VkDeviceAddress)};
  } else if constexpr (std::same_as<T, bool>) {
    return push_value<VkBool32>();
  } else if constexpr (std::is_enum_v<T>) {
    return {std::is_signed_v<std::underlying_type_t<T>> ? PushKind::signed_integer : PushKind::unsigned_integer,
            sizeof(T), alignof(T)};
  } else if constexpr (std::integral<T> && sizeof(T) <= 8) {
    return {std::is_signed_v<T> ? PushKind::signed_integer : PushKind::unsigned_integer, sizeof(T), alignof(T)};
  } else if constexpr ((std::floating_point<T> && sizeof(T) >= 4 && sizeof(T) <= 8) || std::same_as<T, half>) {
    return {PushKind::floating, sizeof(T), alignof(T)};
  } else {
    return {PushKind::bytes, sizeof(T), alignof(T)};
  }
}

/// Gives offsets and positions to the `Count` of a call's arguments that have any bytes, and leaves out the others.
template <std::size_t Count, std::size_t All>
[[nodiscard]] constexpr std::array<PushValue, Count> lay_out(const std::array<PushValue, All>& arguments) noexcept {
  std::array<PushValue, Count> values{};
  std::size_t count = 0;
  std::size_t end = 0;
  std::size_t position = 0;
  for (PushValue value : arguments) {
    value.position = ++position;
    if (value.bytes == 0) continue;
    value.offset = (end + value.alignment - 1) / value.alignment * value.alignment;
    end = value.end();
    values[count++] = value;
  }
  return values;
}

/// Tells calls with other types apart. It is FNV-1a, taken a field at a time.
template <std::size_t Count>
[[nodiscard]] constexpr std::uint64_t signature_of(const std::array<PushValue, Count>& values) noexcept {
  std::uint64_t hash = 0xCBF29CE484222325;
  for (const PushValue& value : values) {
    for (const std::uint64_t field : {static_cast<std::size_t>(value.kind), value.bytes, value.alignment})
      hash = (hash ^ field) * 0x100000001B3;
  }
  return hash;
}

}  // namespace scoria::detail
