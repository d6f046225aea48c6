#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>

#include <scoria/core/half.hpp>
#include <scoria/detail/kernel/push_value.hpp>
#include <scoria/pipeline/shader_push_constant.hpp>

namespace scoria::detail {

/// A number that was given for a push constant, on its way to the shader's type. Like Vulkan's devices, the host is
/// taken to be little-endian.
class PushNumber {
 public:
  PushNumber(std::span<const std::byte> bytes, PushKind kind) noexcept : kind_(kind) {
    if (kind == PushKind::floating) {
      real_ = bytes.size() == 8 ? load<double>(bytes) : bytes.size() == 4 ? load<float>(bytes) : load<half>(bytes);
      return;
    }
    const bool negative = kind == PushKind::signed_integer && bytes.back() >= std::byte{0x80};
    whole_ = negative ? UINT64_MAX : 0;
    std::memcpy(&whole_, bytes.data(), bytes.size());
  }

  /// Whether an integer loses nothing in `bytes` bytes, read with a sign or without.
  [[nodiscard]] bool fits(std::size_t bytes) const noexcept {
    if (bytes == 8 || whole_ >> (8 * bytes) == 0) return true;
    return kind_ == PushKind::signed_integer && ~whole_ >> (8 * bytes - 1) == 0;
  }

  /// A float can go only to a float.
  void store(const ShaderScalar& type, std::byte* target) const noexcept {
    if (type.kind != ScalarKind::floating) {
      std::memcpy(target, &whole_, type.bytes);
    } else if (type.bytes == 8) {
      put(as<double>(), target);
    } else if (type.bytes == 4) {
      put(as<float>(), target);
    } else {
      put(half(as<float>()), target);
    }
  }

 private:
  template <class T>
  static double load(std::span<const std::byte> bytes) noexcept {
    T value{};
    std::memcpy(static_cast<void*>(&value), bytes.data(), sizeof value);
    return static_cast<double>(value);
  }

  static void put(auto value, std::byte* target) noexcept { std::memcpy(target, &value, sizeof value); }

  template <class Real>
  [[nodiscard]] Real as() const noexcept {
    if (kind_ == PushKind::floating) return static_cast<Real>(real_);
    return kind_ == PushKind::signed_integer ? static_cast<Real>(static_cast<std::int64_t>(whole_))
                                             : static_cast<Real>(whole_);
  }

  PushKind kind_;
  std::uint64_t whole_ = 0;
  double real_ = 0;
};

}  // namespace scoria::detail
