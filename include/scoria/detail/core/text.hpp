#pragma once

#include <array>
#include <charconv>
#include <cstddef>
#include <string>
#include <string_view>

namespace scoria::detail {

/// With a decimal point, whatever the locale.
[[nodiscard]] inline std::string fixed(double value, int decimals) {
  std::array<char, 400> digits{};  // The largest double has 309 before the point.
  return {digits.data(),
          std::to_chars(digits.data(), digits.data() + digits.size(), value, std::chars_format::fixed, decimals).ptr};
}

[[nodiscard]] inline std::string hex(unsigned char byte) {
  constexpr std::string_view digits = "0123456789abcdef";
  return {digits[byte / 16U], digits[byte % 16U]};
}

/// The bytes of the first character of `text`, which is not empty; 0 if it is not well-formed UTF-8.
[[nodiscard]] inline std::size_t utf8_length(std::string_view text) noexcept {
  const auto byte = [&](std::size_t i) -> unsigned { return static_cast<unsigned char>(text[i]); };
  const unsigned lead = byte(0);
  if (lead < 0x80) return 1;
  const std::size_t length = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  if (lead < 0xC2 || lead > 0xF4 || text.size() < length) return 0;
  // The second byte rules out overlong forms, surrogates and what lies past U+10FFFF.
  const unsigned low = lead == 0xE0 ? 0xA0 : lead == 0xF0 ? 0x90 : 0x80;
  const unsigned high = lead == 0xED ? 0x9F : lead == 0xF4 ? 0x8F : 0xBF;
  if (byte(1) < low || byte(1) > high) return 0;
  for (std::size_t i = 2; i < length; ++i) {
    if ((byte(i) & 0xC0U) != 0x80) return 0;
  }
  return length;
}

/// `text` with a JSON escape for each control character and each of `special`. A byte that is not UTF-8 becomes U+FFFD.
[[nodiscard]] inline std::string escape(std::string_view text, std::string_view special = {}) {
  std::string escaped;
  while (!text.empty()) {
    const auto first = static_cast<unsigned char>(text.front());
    const std::size_t length = utf8_length(text);
    if (length == 0) {
      escaped += "\\ufffd";
    } else if (first < 0x20 || first == 0x7F) {
      escaped += "\\u00" + hex(first);
    } else {
      if (special.find(text.front()) != std::string_view::npos) escaped += '\\';
      escaped += text.substr(0, length);
    }
    text.remove_prefix(length == 0 ? 1 : length);
  }
  return escaped;
}

[[nodiscard]] inline std::string json_string(std::string_view text) { return '"' + escape(text, "\"\\") + '"'; }

}  // namespace scoria::detail
