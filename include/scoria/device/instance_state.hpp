#pragma once

#include <algorithm>
#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <scoria/core/functions.hpp>
#include <scoria/core/handle.hpp>

namespace scoria {

enum class Severity { info, warning, error };

/// A report from a layer or the driver.
struct Message {
  Severity severity = Severity::info;
  std::string id;  ///< The rule's name, such as a VUID; may be empty.
  std::string text;
};

namespace detail {

[[nodiscard]] inline bool contains(const std::vector<std::string>& names, std::string_view name) {
  return std::find(names.begin(), names.end(), name) != names.end();
}

inline void add_once(std::vector<std::string>& names, std::string_view name) {
  if (!contains(names, name)) names.emplace_back(name);
}

[[nodiscard]] inline std::vector<const char*> c_strings(const std::vector<std::string>& names) {
  std::vector<const char*> pointers;
  pointers.reserve(names.size());
  for (const std::string& name : names) pointers.push_back(name.c_str());
  return pointers;
}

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
};

}  // namespace detail
}  // namespace scoria
