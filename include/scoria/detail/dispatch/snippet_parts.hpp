#pragma once

#include <string_view>

namespace scoria::detail {

/// By the function that it defines.
enum class SnippetKind { apply, combine, keep };

/// The pieces of GLSL that a constructor is given. Those that its kind does not use are empty.
struct SnippetParts {
  std::string_view declarations = {};
  std::string_view parameters = {};
  std::string_view body = {};
  std::string_view type = {};
  std::string_view map = {};
};

}  // namespace scoria::detail
