#pragma once

#include <cstdlib>
#include <filesystem>

namespace scoria::detail {

/// The folder that the program has set, or else the one that SCORIA_CACHE_DIR names. Empty for none.
[[nodiscard]] inline std::filesystem::path cache_directory_or_default(const std::filesystem::path& set) {
  const char* variable = set.empty() ? std::getenv("SCORIA_CACHE_DIR") : nullptr;
  return variable != nullptr ? std::filesystem::path(variable) : set;
}

}  // namespace scoria::detail
