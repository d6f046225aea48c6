#pragma once

#include <concepts>
#include <stdexcept>
#include <string>
#include <string_view>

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

inline void append(std::string& text, std::string_view part) { text += part; }
template <std::integral Number>
void append(std::string& text, Number part) {
  text += std::to_string(part);
}

/// Joins strings and integers, whatever the locale.
template <class... Parts>
[[nodiscard]] std::string concat(const Parts&... parts) {
  std::string text;
  (append(text, parts), ...);
  return text;
}

template <class... Parts>
[[noreturn]] void fail(ErrorKind kind, const Parts&... parts) {
  throw Error(kind, concat(parts...));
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
