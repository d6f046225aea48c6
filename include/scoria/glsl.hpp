#pragma once

// Compiles GLSL at run time. Link scoria::glsl.

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include <scoria/core/error.hpp>
#include <scoria/detail/glsl/linkage.hpp>
#include <scoria/pipeline/glsl_options.hpp>

namespace scoria {

namespace detail {

struct CompiledFile {
  std::vector<std::uint32_t> words;
  /// The files that it includes, unless it came from the cache.
  std::vector<std::string> included;
};

// These two ignore SCORIA_CACHE_DIR, since a build needs `included`.
[[nodiscard]] CompiledFile compile_text(std::string_view source, const GlslOptions& options);
[[nodiscard]] CompiledFile compile_file(const std::filesystem::path& path, const GlslOptions& options);

}  // namespace detail

/// Compiles a compute shader to SPIR-V 1.5. Errors are `ErrorKind::shader` and give the file and the line.
[[nodiscard]] std::vector<std::uint32_t> compile_glsl(std::string_view source, const GlslOptions& options = {});

/// The same for a file, beside which `#include "..."` looks first.
[[nodiscard]] std::vector<std::uint32_t> compile_glsl_file(const std::filesystem::path& path,
                                                           const GlslOptions& options = {});

}  // namespace scoria

#if SCORIA_DETAIL_GLSL_WITH_DEFINITIONS
#include <scoria/detail/glsl/glsl.ipp>
#endif
