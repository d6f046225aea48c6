#pragma once

#include <cstdlib>
#include <filesystem>
#include <string_view>

// MSVC calls getenv deprecated, which its option /sdl makes an error.
#if defined(_MSC_VER)
#pragma warning(push)
#pragma warning(disable : 4996)
#endif

namespace scoria::detail {

/// Empty if the variable is not set.
[[nodiscard]] inline std::string_view environment_text(const char* name) noexcept {
  const char* value = std::getenv(name);
  return value != nullptr ? value : "";
}

/// The folder that the program has set, or else the one that SCORIA_CACHE_DIR names. Empty for none.
[[nodiscard]] inline std::filesystem::path cache_directory_or_default(const std::filesystem::path& set) {
  if (!set.empty()) return set;
#if defined(_WIN32)
  // getenv gives only the letters of the system's code page.
  const wchar_t* value = _wgetenv(L"SCORIA_CACHE_DIR");
  return value != nullptr ? value : L"";
#else
  return environment_text("SCORIA_CACHE_DIR");
#endif
}

}  // namespace scoria::detail

#if defined(_MSC_VER)
#pragma warning(pop)
#endif
