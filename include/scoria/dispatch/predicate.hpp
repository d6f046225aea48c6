#pragma once

#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include <scoria/dispatch/elementwise.hpp>
#include <scoria/dispatch/inputs.hpp>

namespace scoria {

/// A Predicate with its arguments. Select takes it in place of flags.
struct Condition {
  detail::SnippetHandle snippet;
  Inputs inputs;
};

/// A test of each element, in GLSL. It may be made more than once for an element.
class Predicate {
 public:
  /// `parameters` are those of a GLSL function, at most five, and `body` is the statements that return its `bool`, in
  /// which `i` is the element's index. It needs <scoria/glsl.hpp> and scoria::glsl.
  Predicate(const Device& device, std::string_view parameters, std::string_view body,
            const SnippetOptions& options = {})
      : snippet_(device, detail::SnippetKind::keep, options.name.empty() ? "predicate" : options.name,
                 {options.declarations, parameters, body}, compile_glsl) {}

  /// From a file that defines `bool keep(...)` and that scoria_add_shaders has compiled.
  Predicate(const Device& device, std::span<const std::uint32_t> compiled, const std::string& name = "predicate")
      : snippet_(device, detail::SnippetKind::keep, name, compiled) {}

  /// Each is a span as long as the selection's input, or one value for all: on the host, or as a span of one element.
  template <std::convertible_to<Argument>... Arguments>
  [[nodiscard]] Condition operator()(const Arguments&... arguments) const {
    return {snippet_, Inputs(arguments...)};
  }

 private:
  detail::SnippetHandle snippet_;
};

}  // namespace scoria
