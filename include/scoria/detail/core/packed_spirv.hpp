#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <span>

namespace scoria::detail {

/// A module of the library as scripts/build-shaders writes it. It is text, which a compiler reads many times as fast as
/// a list of numbers, and is unpacked at its first use.
///
/// A word is its hexadecimal digits, highest first: `A` to `P`, but `a` to `p` for the last. The text comes in pieces,
/// since compilers limit the length of a string, and a null pointer ends them.
class PackedSpirv {
 public:
  /// `words` has room for just the module.
  constexpr PackedSpirv(const char* const* pieces, std::uint32_t* words, std::size_t count) noexcept
      : pieces_(pieces), words_(words), count_(count) {}

  /// Always at the same address.
  operator std::span<const std::uint32_t>() const {
    std::call_once(unpacked_, [this] { unpack(); });
    return {words_, count_};
  }

 private:
  void unpack() const noexcept {
    std::uint32_t* next = words_;
    std::uint32_t word = 0;
    for (const char* const* piece = pieces_; *piece != nullptr; ++piece) {
      for (const char* digit = *piece; *digit != '\0'; ++digit) {
        const bool is_last = *digit >= 'a';
        word = word << 4U | static_cast<std::uint32_t>(*digit - (is_last ? 'a' : 'A'));
        if (!is_last) continue;
        *next++ = word;
        word = 0;
      }
    }
  }

  const char* const* pieces_;
  std::uint32_t* words_;
  std::size_t count_;
  mutable std::once_flag unpacked_;
};

}  // namespace scoria::detail
