#pragma once

// What the public classes hold of a user's GLSL. Only their inline constructors name the compiler, so a program that
// passes them compiled words does not link it.

#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <scoria/detail/core/linkage.hpp>
#include <scoria/detail/dispatch/snippet_parts.hpp>
#include <scoria/device/device.hpp>

namespace scoria {

struct GlslOptions;
// Declared again, since <scoria/glsl.hpp> may bring in all of glslang.
std::vector<std::uint32_t> compile_glsl(std::string_view source, const GlslOptions& options);

namespace detail {

using GlslCompiler = std::vector<std::uint32_t> (*)(std::string_view, const GlslOptions&);

class Snippet;

class SnippetHandle {
 public:
  SnippetHandle(const Device& device, SnippetKind kind, const std::string& name, const SnippetParts& parts,
                GlslCompiler compiler);
  /// `compiled` comes from scoria_add_shaders.
  SnippetHandle(const Device& device, SnippetKind kind, const std::string& name,
                std::span<const std::uint32_t> compiled);

  // Copies only, so that it is never empty.
  SnippetHandle(const SnippetHandle&) = default;
  SnippetHandle& operator=(const SnippetHandle&) = default;

  const Snippet* operator->() const noexcept { return snippet_.get(); }

 private:
  std::shared_ptr<const Snippet> snippet_;
};

}  // namespace detail
}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/dispatch/snippet_handle.ipp>
#endif
