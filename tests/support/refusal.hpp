#pragma once

#include <functional>
#include <initializer_list>
#include <ostream>
#include <string>
#include <string_view>

#include <scoria/core/error.hpp>

namespace scoria::test {

/// True if the expected Error was thrown. Prints what happened.
struct Refusal {
  bool expected = false;
  std::string message = "nothing was thrown";
  VkResult result = VK_SUCCESS;

  explicit operator bool() const { return expected; }
  friend std::ostream& operator<<(std::ostream& out, const Refusal& refusal) { return out << refusal.message; }
};

/// For CHECK: whether `action` throws an Error of this kind whose message has all of `words`.
inline Refusal refuses(const std::function<void()>& action, ErrorKind kind,
                       std::initializer_list<std::string_view> words = {}) {
  try {
    action();
  } catch (const Error& error) {
    Refusal refusal{error.kind() == kind, error.what(), error.result()};
    for (const std::string_view word : words) refusal.expected &= refusal.message.find(word) != std::string::npos;
    refusal.message += " (kind " + std::to_string(static_cast<int>(error.kind())) + ")";
    return refusal;
  }
  return {};
}

}  // namespace scoria::test
