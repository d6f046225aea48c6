#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include <scoria/core/error.hpp>
#include <scoria/detail/pipeline/disk_cache.hpp>
#include <scoria/pipeline/glsl_options.hpp>

namespace scoria::detail {

inline constexpr std::uintmax_t largest_glsl_file = std::uintmax_t{64} << 20;

[[nodiscard]] inline std::string utf8_of(const std::filesystem::path& path) {
  const std::u8string text = path.generic_u8string();
  return {text.begin(), text.end()};
}

[[nodiscard]] inline std::filesystem::path path_from_utf8(std::string_view text) {
  return std::u8string(text.begin(), text.end());
}

/// `source` without a byte-order mark, and with every line ended by LF.
[[nodiscard]] inline std::string clean_glsl(std::string_view source) {
  if (source.starts_with("\xEF\xBB\xBF")) source.remove_prefix(3);
  std::string text;
  text.reserve(source.size() + 1);
  for (std::size_t i = 0; i < source.size(); ++i) {
    if (source[i] != '\r') {
      text += source[i];
    } else if (!source.substr(i).starts_with("\r\n")) {
      text += '\n';
    }
  }
  if (!text.ends_with('\n')) text += '\n';
  return text;
}

[[nodiscard]] inline bool is_utf16(std::string_view source) {
  return source.starts_with("\xFF\xFE") || source.starts_with("\xFE\xFF");
}

/// An identifier, perhaps followed by a list of parameters, which the compiler checks.
[[nodiscard]] inline bool is_macro_head(std::string_view head) {
  const std::string letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
  const std::size_t end = head.find_first_not_of(letters);
  if (head.empty() || end == 0 || (head[0] >= '0' && head[0] <= '9')) return false;
  return end == std::string_view::npos || (head[end] == '(' && head.ends_with(')') &&
                                           head.find_first_not_of(letters + ", \t", end + 1) == head.size() - 1);
}

[[nodiscard]] inline std::string glsl_preamble(const std::vector<Define>& defines) {
  std::string text = "#extension GL_GOOGLE_include_directive : enable\n";
  for (const Define& define : defines) {
    const std::string& name = define.name;
    if (!is_macro_head(name)) {
      fail(ErrorKind::invalid_argument, "compile_glsl: the define \"", name,
           "\" is not an identifier, with or without parameters. Give a name and a value apart, as in {\"COUNT\", 4}.");
    }
    if (define.value.find_first_of("\r\n\\") != std::string::npos) {
      fail(ErrorKind::invalid_argument, "compile_glsl: the value of the define ", name,
           " has a line break or a backslash. Write it on one line, or put it in an included file.");
    }
    text += concat("#define ", name, " ", define.value, "\n");
  }
  return text;
}

struct GlslFile {
  std::string name;
  std::string text;
};

[[nodiscard]] inline bool is_pragma_once(std::string_view line) {
  for (const std::string_view word : {"#", "pragma", "once", ""}) {
    line.remove_prefix((std::min)(line.find_first_not_of(" \t"), line.size()));
    if (!line.starts_with(word)) return false;
    line.remove_prefix(word.size());
  }
  return line.empty() || line.starts_with("//") || line.starts_with("/*");
}

/// glslang ignores `#pragma once`, so that becomes an include guard. The preprocessor then knows if it is in effect.
[[nodiscard]] inline std::string with_include_guard(std::string text, const std::filesystem::path& path) {
  std::string guard;
  for (std::size_t start = 0; start < text.size(); start = text.find('\n', start) + 1) {
    if (!is_pragma_once(std::string_view(text).substr(start, text.find('\n', start) - start))) continue;
    std::error_code error;
    const std::filesystem::path real = std::filesystem::canonical(path, error);
    guard = concat("SCORIA_ONCE_", checksum(utf8_of(error ? path : real)));
    text.replace(start, text.find("once", start) + 4 - start, "#define " + guard);
  }
  return guard.empty() ? text : concat("#ifndef ", guard, "\n#line 1\n", text, "#endif\n");
}

/// The first file called `header` beside `includer`, if there is one, or in the directories. A backslash parts folders
/// on every system, unless a file has one in its name.
[[nodiscard]] inline std::optional<GlslFile> find_include(std::string_view header, std::string_view includer,
                                                          std::vector<std::filesystem::path> directories) {
  if (!includer.empty()) directories.insert(directories.begin(), path_from_utf8(includer).parent_path());
  for (const std::filesystem::path& directory : directories) {
    const std::filesystem::path path = directory / path_from_utf8(header);
    if (auto text = read_file(path, largest_glsl_file))
      return GlslFile{utf8_of(path), with_include_guard(clean_glsl(*text), path)};
  }
  if (header.find('\\') == std::string_view::npos) return std::nullopt;
  std::string portable(header);
  std::replace(portable.begin(), portable.end(), '\\', '/');
  return find_include(portable, "", std::move(directories));
}

/// The three lines by which a cached shader remembers one `#include`: what was asked, by whom, and what was found.
[[nodiscard]] inline std::string include_record(std::string_view header, std::string_view includer,
                                                const std::optional<GlslFile>& found) {
  return concat(header, "\n", includer, "\n", found ? checksum(found->name + found->text) : 0, "\n");
}

/// Skips the include records of a cache entry, which an empty line ends. Nothing if one is no longer true.
[[nodiscard]] inline std::optional<std::string_view> after_include_records(std::string_view entry,
                                                                           const GlslOptions& options) {
  while (!entry.starts_with('\n')) {
    const std::string_view header = entry.substr(0, entry.find('\n'));
    const std::string_view rest = entry.substr((std::min)(header.size() + 1, entry.size()));
    const std::string_view includer = rest.substr(0, rest.find('\n'));
    const std::string record =
        include_record(header, includer, find_include(header, includer, options.include_directories));
    if (!entry.starts_with(record)) return std::nullopt;
    entry.remove_prefix(record.size());
  }
  return entry.substr(1);
}

}  // namespace scoria::detail
