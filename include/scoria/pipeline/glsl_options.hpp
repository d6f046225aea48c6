#pragma once

#include <concepts>
#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace scoria {

/// `#define name value`, ahead of the source. The name may have parameters, as "twice(x)" has.
struct Define {
  std::string name;
  std::string value;

  explicit Define(std::string macro) : name(std::move(macro)), value("1") {}
  Define(std::string macro, std::string text) : name(std::move(macro)), value(std::move(text)) {}
  template <std::integral Number>
  Define(std::string macro, Number number) : name(std::move(macro)), value(std::to_string(number)) {}
};

struct GlslOptions {
  std::vector<Define> defines{};
  /// Searched in order by `#include <...>`, and by `#include "..."` after the including file's folder.
  std::vector<std::filesystem::path> include_directories{};
  /// What error messages call a source that is not a file.
  std::string name = "shader";
  /// Where to keep the SPIR-V between runs. Empty: in SCORIA_CACHE_DIR, if that is set. An edit to any included file is
  /// noticed.
  std::filesystem::path cache_directory{};
};

}  // namespace scoria
