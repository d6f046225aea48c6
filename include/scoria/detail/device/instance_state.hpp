#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include <scoria/detail/core/functions.hpp>
#include <scoria/detail/core/handle.hpp>
#include <scoria/detail/core/names.hpp>
#include <scoria/device/message.hpp>

namespace scoria::detail {

struct InstanceState {
  std::function<void(const Message&)> on_message;
  const VkAllocationCallbacks* callbacks = nullptr;
  std::uint32_t api_version = 0;
  std::vector<std::string> extensions;
  bool debug_utils = false;
  bool shader_printf = false;
  std::optional<InstanceFunctions> functions;
  RootHandle<VkInstance> handle;
  Handle<VkDebugUtilsMessengerEXT, VkInstance> messenger;

  /// `on_message` must be set. What it throws is dropped.
  void tell(const Message& message) const noexcept {
    try {
      on_message(message);
    } catch (...) {  // NOLINT(bugprone-empty-catch)
    }
  }
};

}  // namespace scoria::detail
