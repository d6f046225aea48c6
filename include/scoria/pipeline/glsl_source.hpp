#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <scoria/core/error.hpp>
#include <scoria/pipeline/disk_cache.hpp>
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

[[nodiscard]] inline std::string glsl_preamble(const std::vector<Define>& defines) {
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
  std::string text = "#extension GL_GOOGLE_include_directive : enable\n";
  for (const Define& define : defines) {
    const std::string& name = define.name;
    if (name.empty() || name.find_first_not_of(letters) != std::string::npos || (name[0] >= '0' && name[0] <= '9')) {
      fail(ErrorKind::invalid_argument, "compile_glsl: the define \"", name,
           "\" is not an identifier. Give a name and a value apart, as in {\"COUNT\", 4}.");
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

/// The first file called `header` beside `includer`, if there is one, or in the directories.
[[nodiscard]] inline std::optional<GlslFile> find_include(std::string_view header, std::string_view includer,
                                                          std::vector<std::filesystem::path> directories) {
  if (!includer.empty()) directories.insert(directories.begin(), path_from_utf8(includer).parent_path());
  for (const std::filesystem::path& directory : directories) {
    const std::filesystem::path path = directory / path_from_utf8(header);
    if (auto text = read_file(path, largest_glsl_file)) return GlslFile{utf8_of(path), clean_glsl(*text)};
  }
  return std::nullopt;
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
