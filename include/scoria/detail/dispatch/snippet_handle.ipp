#pragma once

#include <cstdint>
#include <memory>
#include <span>
#include <string>

#include <scoria/detail/core/shared.hpp>
#include <scoria/detail/dispatch/snippet.hpp>
#include <scoria/detail/dispatch/snippet_handle.hpp>

namespace scoria::detail {

SCORIA_DETAIL_INLINE SnippetHandle::SnippetHandle(const Device& device, SnippetKind kind, const std::string& name,
                                                  const SnippetParts& parts, GlslCompiler compiler)
    : SnippetHandle(device, kind, name, compile_snippet(snippet_text(kind, parts), name, [&](const std::string& glsl) {
                      return compiler(glsl, {.name = name});
                    })) {}

SCORIA_DETAIL_INLINE SnippetHandle::SnippetHandle(const Device& device, SnippetKind kind, const std::string& name,
                                                  std::span<const std::uint32_t> compiled)
    : snippet_(new_shared<const Snippet>(device, kind, name, compiled)) {}

}  // namespace scoria::detail
