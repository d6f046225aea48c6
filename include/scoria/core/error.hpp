#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>

#include <scoria/core/vulkan.hpp>
#include <scoria/detail/core/linkage.hpp>

namespace scoria {

enum class ErrorKind { invalid_argument, unsupported, no_device, out_of_memory, device_lost, shader, vulkan };

/// The one exception type. A call that throws leaves its objects usable.
class Error : public std::runtime_error {
 public:
  Error(ErrorKind kind, const std::string& message, VkResult result = VK_SUCCESS)
      : std::runtime_error(message), kind_(kind), result_(result) {}

  [[nodiscard]] ErrorKind kind() const noexcept { return kind_; }
  /// What the failing Vulkan call returned; VK_SUCCESS if Scoria refused before making one.
  [[nodiscard]] VkResult result() const noexcept { return result_; }

 private:
  ErrorKind kind_;
  VkResult result_;
};

namespace detail {

/// A string or an integer of a message. It borrows the string.
class MessagePart {
 public:
  MessagePart(const char* text) noexcept : MessagePart(std::string_view(text)) {}
  MessagePart(const std::string& text) noexcept : text_(text.data()), value_(text.size()) {}
  MessagePart(std::string_view text) noexcept : text_(text.empty() ? "" : text.data()), value_(text.size()) {}
  template <std::integral Number>
  MessagePart(Number number) noexcept
      : value_(static_cast<std::uint64_t>(number)), is_signed_(std::is_signed_v<Number>) {}

  void append_to(std::string& text) const {
    if (text_ != nullptr) {
      text.append(text_, static_cast<std::size_t>(value_));
    } else if (is_signed_ && static_cast<std::int64_t>(value_) < 0) {
      (text += '-') += std::to_string(0 - value_);
    } else {
      text += std::to_string(value_);
    }
  }

 private:
  const char* text_ = nullptr;
  std::uint64_t value_;  ///< The string's length, or the number.
  bool is_signed_ = false;
};

// Nearly every message has types of its own, so the templates leave all the work to these two.

[[nodiscard]] inline std::string join(std::initializer_list<MessagePart> parts) {
  std::string text;
  for (const MessagePart& part : parts) part.append_to(text);
  return text;
}

[[noreturn]] inline void fail_with(ErrorKind kind, std::initializer_list<MessagePart> parts) {
  throw Error(kind, join(parts));
}

/// Joins strings and integers, whatever the locale.
template <class... Parts>
[[nodiscard]] std::string concat(const Parts&... parts) {
  return join({MessagePart(parts)...});
}

template <class... Parts>
[[noreturn]] void fail(ErrorKind kind, const Parts&... parts) {
  fail_with(kind, {MessagePart(parts)...});
}

[[noreturn]] void fail_call(VkResult result, std::string_view what);

struct Check {
  VkResult operator()(VkResult result, std::string_view what) const {
    if (result < VK_SUCCESS) fail_call(result, what);
    return result;
  }
};

/// Throws if `result` is an error. `what` names the call or the action. An object, since argument-dependent lookup
/// would prefer the global `check(VkResult, const char*)` that many hosts have to a function of ours.
inline constexpr Check check;

}  // namespace detail
}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/core/error.ipp>
#endif
