#pragma once

#include <array>
#include <concepts>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include <scoria/command/commands.hpp>
#include <scoria/detail/core/linkage.hpp>
#include <scoria/detail/dispatch/snippet_handle.hpp>
#include <scoria/dispatch/argument.hpp>

namespace scoria {

struct SnippetOptions {
  /// GLSL for the file's scope: structs, constants and functions that the body uses.
  std::string declarations = {};
  /// For messages and profiles. Empty: the class's name.
  std::string name = {};
};

struct ElementwiseOptions {
  /// One element: how many to compute, read on the device and clamped to the spans. Later outputs stay untouched.
  Span<const std::uint32_t> count = {};
};

/// Runs a few lines of GLSL for each element of some spans. Any number of threads may record it at once.
class Elementwise {
 public:
  /// `parameters` are those of a GLSL function, and `body` is its statements, in which `i` is the element's index.
  /// It needs <scoria/glsl.hpp> and scoria::glsl.
  Elementwise(const Device& device, std::string_view parameters, std::string_view body,
              const SnippetOptions& options = {})
      : snippet_(device, detail::SnippetKind::apply, options.name.empty() ? "elementwise" : options.name,
                 {options.declarations, parameters, body}, compile_glsl) {}

  /// From a file that defines `void apply(...)` and that scoria_add_shaders has compiled.
  Elementwise(const Device& device, std::span<const std::uint32_t> compiled, const std::string& name = "elementwise")
      : snippet_(device, detail::SnippetKind::apply, name, compiled) {}

  /// An `out` or `inout` parameter takes a span, and all of those have one length, under 2^32. Any other takes a span
  /// of that length, or one value for all: on the host, or as a span of one element. An output may be the same span as
  /// an input, and overlaps nothing else.
  template <std::convertible_to<Argument>... Arguments>
  void operator()(Commands& cmd, const ElementwiseOptions& options, const Arguments&... arguments) const {
    record(cmd, options, std::array<Argument, sizeof...(Arguments)>{Argument(arguments)...});
  }

  template <std::convertible_to<Argument>... Arguments>
  void operator()(Commands& cmd, const Arguments&... arguments) const {
    (*this)(cmd, ElementwiseOptions{}, arguments...);
  }

 private:
  void record(Commands& cmd, const ElementwiseOptions& options, std::span<const Argument> arguments) const;

  detail::SnippetHandle snippet_;
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/dispatch/elementwise.ipp>
#endif
