#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <scoria/detail/dispatch/kernel_family.hpp>
#include <scoria/detail/dispatch/snippet_compiler.hpp>
#include <scoria/detail/dispatch/snippet_parts.hpp>

namespace scoria::detail {

[[nodiscard]] inline std::string_view function_of(SnippetKind kind) {
  return std::array{"apply", "combine", "keep"}.at(static_cast<std::size_t>(kind));
}

/// The text that a file would have in place of the parts. Messages count each part's lines from 1.
[[nodiscard]] inline std::string snippet_text(SnippetKind kind, const SnippetParts& parts) {
  const auto part = [](std::string_view label, std::string_view text) {
    const std::string lines = clean_glsl(text);
    return concat("\n#line 1 \"", label, "\"\n", lines, "#line ", std::ranges::count(lines, '\n'), "\n");
  };
  std::string text = part("declarations", parts.declarations);
  if (kind != SnippetKind::combine) {
    return concat(text, kind == SnippetKind::apply ? "void apply(" : "bool keep(", part("parameters", parts.parameters),
                  ") {", part("body", parts.body), "}");
  }
  const std::vector<std::string_view> tokens = glsl_tokens(parts.type);
  const bool is_struct = tokens.size() > 2 && tokens[0] == "struct";
  if (is_struct ? !is_glsl_letter(tokens[1][0]) : tokens.size() != 1) {
    fail(ErrorKind::invalid_argument, "Operator: the type is \"", parts.type,
         "\". Give a name such as \"vec2\", or a named struct such as \"struct Span { float low, high; }\".");
  }
  if (parts.map.empty() != parts.parameters.empty()) {
    fail(ErrorKind::invalid_argument, "Operator: `inputs` and `map` go together. Give both or neither.");
  }
  if (is_struct) text += concat(part("type", parts.type), tokens.back() == ";" ? "" : ";");
  const std::string_view type = tokens[is_struct ? 1 : 0];
  text += concat(type, " combine(", type, " a, ", type, " b) {", part("body", parts.body), "}");
  if (parts.map.empty()) return text;
  return concat(text, type, " map(", part("inputs", parts.parameters), ") {", part("map", parts.map), "}");
}

/// A user's GLSL, compiled into the kernels that call it.
class Snippet {
 public:
  Snippet(const Device& device, SnippetKind kind, const std::string& label, std::span<const std::uint32_t> compiled)
      : name(label), kernels(device), words_(compiled.begin(), compiled.end()) {
    if (words_.empty() || words_[0] != snippet_magic) refuse_words();
    std::span<const std::uint32_t> left = std::span(words_).subspan(1);
    signature = SignatureReader(as_text(take_part(left)), name).read();
    if (signature.function != function_of(kind)) {
      fail(ErrorKind::invalid_argument, "The snippet \"", name, "\" defines `", signature.function, "`, but `",
           function_of(kind), "` is needed here.");
    }
    modules.resize(snippet_kernels(signature.function).size());
    for (auto& spirv : modules) spirv = take_part(left);
  }

  std::string name;
  SnippetSignature signature;
  std::vector<std::span<const std::uint32_t>> modules;
  KernelFamily kernels;

 private:
  [[noreturn]] void refuse_words() const {
    fail(ErrorKind::invalid_argument, "The words for \"", name,
         "\" are not a snippet of this version of Scoria. List its file under SNIPPETS in scoria_add_shaders.");
  }

  [[nodiscard]] std::span<const std::uint32_t> take_part(std::span<const std::uint32_t>& left) const {
    if (left.empty() || left[0] >= left.size()) refuse_words();
    const std::span<const std::uint32_t> part = left.subspan(1, left[0]);
    left = left.subspan(1 + part.size());
    return part;
  }

  std::vector<std::uint32_t> words_;
};

}  // namespace scoria::detail
