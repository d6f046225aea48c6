#pragma once

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>

#include <cstdint>
#include <cstring>
#include <deque>
#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <scoria/core/error.hpp>
#include <scoria/detail/core/environment.hpp>
#include <scoria/detail/glsl/generated/built_in_files.hpp>
#include <scoria/detail/pipeline/disk_cache.hpp>
#include <scoria/detail/pipeline/glsl_source.hpp>
#include <scoria/glsl.hpp>

// The header that declares this brings in glslang's whole syntax tree, and does not compile after min and max macros.
namespace glslang {
struct SpvOptions;
// NOLINTNEXTLINE(readability-identifier-naming)
void GlslangToSpv(const TIntermediate& intermediate, std::vector<unsigned int>& spirv, SpvOptions* options);
}  // namespace glslang

namespace scoria {
namespace detail {

/// Finds included files for glslang, and records them for the cache.
class GlslIncluder final : public glslang::TShader::Includer {
 public:
  explicit GlslIncluder(const GlslOptions& options) : options_(options) {}

  IncludeResult* includeLocal(const char* header, const char* includer, std::size_t depth) override {
    return include(header, includer, depth);
  }
  IncludeResult* includeSystem(const char* header, const char* /*includer*/, std::size_t depth) override {
    return include(header, "", depth);
  }
  void releaseInclude(IncludeResult* /*result*/) override {}

  [[nodiscard]] const std::string& records() const { return records_; }
  [[nodiscard]] const std::vector<std::string>& files() const { return files_; }

 private:
  static constexpr std::size_t deepest = 64;

  IncludeResult* include(std::string_view header, std::string_view includer, std::size_t depth) {
    endless_ = endless_ || depth > deepest;
    if (endless_) return answer("", "Includes nest more than 64 deep. Give the file an include guard.");
    for (const auto& [name, text] : built_in_files) {
      if (name == header) return answer(std::string(name), text);
    }
    std::optional<GlslFile> file = find_include(header, includer, options_.include_directories);
    records_ += include_record(header, includer, file);
    if (!file) return answer("", "No such file. Add its folder to include_directories.");
    if (is_utf16(file->text)) return answer("", "The file is UTF-16. Save it as UTF-8.");
    files_.push_back(file->name);
    return answer(file->name, std::move(file->text));
  }

  /// An empty name tells glslang that the text is an error message.
  IncludeResult* answer(const std::string& name, std::string text) {
    const std::string& kept = texts_.emplace_back(std::move(text));
    return &results_.emplace_back(name, kept.data(), kept.size(), nullptr);
  }

  const GlslOptions& options_;
  std::deque<std::string> texts_;
  std::deque<IncludeResult> results_;
  std::string records_;
  std::vector<std::string> files_;
  bool endless_ = false;
};

[[noreturn]] inline void fail_glsl(const std::string& name, std::string_view log) {
  fail(ErrorKind::shader, "The GLSL of \"", name, "\" does not compile:\n",
       log.substr(0, log.find_last_not_of(" \n") + 1));
}

[[nodiscard]] inline std::vector<std::uint32_t> run_glslang(const GlslFile& source, const std::string& preamble,
                                                            GlslIncluder& includer) {
  [[maybe_unused]] static const bool initialized = glslang::InitializeProcess();
  const char* text = source.text.data();
  const char* name = source.name.c_str();
  const auto length = static_cast<int>(source.text.size());
  glslang::TShader shader(EShLangCompute);
  shader.setStringsWithLengthsAndNames(&text, &length, &name, 1);
  shader.setPreamble(preamble.c_str());
  shader.setEnvInput(glslang::EShSourceGlsl, EShLangCompute, glslang::EShClientVulkan, 100);
  shader.setEnvClient(glslang::EShClientVulkan, glslang::EShTargetVulkan_1_2);
  shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_5);
  const auto rules = static_cast<EShMessages>(EShMsgSpvRules | EShMsgVulkanRules);
  if (!shader.parse(GetDefaultResources(), 460, false, rules, includer)) fail_glsl(source.name, shader.getInfoLog());
  glslang::TProgram program;
  program.addShader(&shader);
  if (!program.link(rules)) fail_glsl(source.name, program.getInfoLog());
  std::vector<std::uint32_t> words;
  glslang::GlslangToSpv(*program.getIntermediate(EShLangCompute), words, nullptr);
  return words;
}

[[nodiscard]] inline std::optional<std::vector<std::uint32_t>> cached_spirv(const DiskCache& cache,
                                                                            std::string_view key,
                                                                            const GlslOptions& options) {
  const std::optional<std::string> entry = cache.load(key);
  const std::optional<std::string_view> code = entry ? after_include_records(*entry, options) : std::nullopt;
  if (!code || code->size() < 4) return std::nullopt;
  std::vector<std::uint32_t> words(code->size() / 4);
  std::memcpy(words.data(), code->data(), words.size() * 4);
  return words;
}

/// Cached SPIR-V may have been made from them, and so lasts only while they stay the same.
[[nodiscard]] inline std::uint64_t built_in_files_checksum() {
  std::string all;
  for (const auto& [name, text] : built_in_files) all += concat(name, text);
  return checksum(all);
}

[[nodiscard]] inline std::vector<std::uint32_t> compile_named(std::string_view text, const std::string& name,
                                                              const GlslOptions& options, GlslIncluder& includer) {
  if (text.size() > largest_glsl_file) fail_glsl(name, "It is longer than 64 MiB.");
  if (is_utf16(text)) fail_glsl(name, "It is UTF-16. Save it as UTF-8.");
  const GlslFile source{name, clean_glsl(text)};
  const std::string preamble = glsl_preamble(options.defines);
  const glslang::Version version = glslang::GetVersion();
  const DiskCache cache(options.cache_directory,
                        concat("glslang ", version.major, ".", version.minor, ".", version.patch));
  static const std::uint64_t library = built_in_files_checksum();
  const std::string key = concat(name, "\n", library, "\n", preamble, "\n", source.text);
  if (auto words = cached_spirv(cache, key, options)) return *std::move(words);
  std::vector<std::uint32_t> words = run_glslang(source, preamble, includer);
  if (cache.enabled()) cache.store(key, concat(includer.records(), "\n", as_text(std::span(words))));
  return words;
}

[[nodiscard]] inline GlslOptions with_default_cache(GlslOptions options) {
  options.cache_directory = cache_directory_or_default(options.cache_directory);
  return options;
}

SCORIA_DETAIL_GLSL_INLINE CompiledFile compile_text(std::string_view source, const GlslOptions& options) {
  GlslIncluder includer(options);
  return {compile_named(source, options.name, options, includer), includer.files()};
}

SCORIA_DETAIL_GLSL_INLINE CompiledFile compile_file(const std::filesystem::path& path, const GlslOptions& options) {
  const std::optional<std::string> source = read_file(path, largest_glsl_file);
  if (!source) {
    fail(ErrorKind::invalid_argument, "The shader \"", utf8_of(path),
         "\" is not a readable file of at most 64 MiB. Check the path.");
  }
  GlslIncluder includer(options);
  return {compile_named(*source, utf8_of(path), options, includer), includer.files()};
}

}  // namespace detail

SCORIA_DETAIL_GLSL_INLINE std::vector<std::uint32_t> compile_glsl(std::string_view source, const GlslOptions& options) {
  return detail::compile_text(source, detail::with_default_cache(options)).words;
}

SCORIA_DETAIL_GLSL_INLINE std::vector<std::uint32_t> compile_glsl_file(const std::filesystem::path& path,
                                                                       const GlslOptions& options) {
  return detail::compile_file(path, detail::with_default_cache(options)).words;
}

}  // namespace scoria
