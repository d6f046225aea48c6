// Reads what a snippet's functions take and return. The rest of its GLSL is left to the compiler.
#pragma once

#include <algorithm>
#include <charconv>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <scoria/detail/dispatch/glsl_type.hpp>

namespace scoria::detail {

namespace snippet_constants {
using uint = std::uint32_t;
#include <scoria/detail/dispatch/shaders/snippet_constants.glsl>
}  // namespace snippet_constants

struct SnippetParameter {
  std::string name;
  GlslType type;
  bool is_read = true;
  bool is_written = false;
  /// Its first word among the pushed arguments, and how many it has: two for an address, or more for a larger value.
  std::uint32_t slot = 0;
  std::uint32_t slot_words = 2;
};

struct SnippetSignature {
  /// "apply", "combine" or "keep".
  std::string function;
  /// What `combine` takes and returns.
  GlslType value;
  /// Of `apply`, `keep` or `map`.
  std::vector<SnippetParameter> parameters;
  /// What the snippet declares at file scope, and the macros that it defines.
  std::set<std::string> names;
  std::set<std::string> macros;
};

[[nodiscard]] inline bool is_glsl_letter(char c) noexcept {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

/// Words and single signs, without comments. A line for the preprocessor is one token.
[[nodiscard]] inline std::vector<std::string_view> glsl_tokens(std::string_view text) {
  std::vector<std::string_view> tokens;
  while (!text.empty()) {
    std::size_t end = 1;
    if (text.starts_with("/*")) {
      end = (std::min)(text.find("*/", 2), text.size() - 2) + 2;
    } else if (text.starts_with("//") || text[0] == '#') {
      while (end < text.size() && (text[end] != '\n' || text[end - 1] == '\\')) ++end;
      if (text[0] == '#') tokens.push_back(text.substr(0, end));
    } else if (static_cast<unsigned char>(text[0]) > ' ') {
      while (is_glsl_letter(text[0]) && end < text.size() && is_glsl_letter(text[end])) ++end;
      tokens.push_back(text.substr(0, end));
    }
    text.remove_prefix(end);
  }
  return tokens;
}

class SignatureReader {
 public:
  static constexpr std::uint32_t largest_type = 256;
  static constexpr std::uint32_t largest_value = 64;

  /// `text` must outlive it.
  SignatureReader(std::string_view text, std::string name) : name_(std::move(name)) {
    for (const std::string_view token : glsl_tokens(text)) {
      if (token[0] != '#') {
        tokens_.push_back(token);
      } else if (const auto words = glsl_tokens(token.substr(1)); words.size() > 1 && words[0] == "define") {
        signature_.macros.emplace(words[1]);
      }
    }
    find_declarations();
  }

  [[nodiscard]] SnippetSignature read() && {
    const std::string& function = signature_.function;
    if (function.empty()) refuse("it defines no function named apply, combine or keep");
    if (function == "combine") {
      read_operator();
    } else {
      signature_.parameters = parameters_of(function, function == "apply" ? "void" : "bool");
    }
    const bool writes = std::ranges::any_of(signature_.parameters, &SnippetParameter::is_written);
    if (function == "apply" && !writes) refuse("no parameter is `out` or `inout`, so it would have no effect");
    if (function != "apply" && writes) refuse("a parameter is `out` or `inout`, but only an Elementwise may write");
    assign_slots(function == "apply" ? snippet_constants::elementwise_argument_words
                                     : snippet_constants::map_argument_words);
    return std::move(signature_);
  }

 private:
  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    fail(ErrorKind::shader, "The GLSL of \"", name_, "\" cannot be used: ", parts..., ".");
  }

  [[nodiscard]] std::string_view token(std::size_t at) const { return at < tokens_.size() ? tokens_[at] : "the end"; }
  [[nodiscard]] bool is_word(std::size_t at) const { return at < tokens_.size() && is_glsl_letter(tokens_[at][0]); }

  [[nodiscard]] bool skip(std::size_t& at, std::string_view wanted) const {
    const bool found = token(at) == wanted;
    if (found) ++at;
    return found;
  }

  void expect(std::size_t& at, std::string_view wanted) const {
    if (!skip(at, wanted)) refuse("`", wanted, "` should follow `", token(at - 1), "`, not `", token(at), "`");
  }

  [[nodiscard]] std::string read_name(std::size_t& at) const {
    if (!is_word(at)) refuse("a name should follow `", token(at - 1), "`, not `", token(at), "`");
    return std::string(tokens_[at++]);
  }

  void find_declarations() {
    std::ptrdiff_t depth = 0;
    bool in_initializer = false;
    for (std::size_t at = 1; at < tokens_.size(); ++at) {
      const char sign = tokens_[at][0];
      depth += sign == '(' || sign == '{' || sign == '[' ? 1 : sign == ')' || sign == '}' || sign == ']' ? -1 : 0;
      if (depth != 0) continue;
      in_initializer = sign == '=' || (in_initializer && sign != ',' && sign != ';');
      if (in_initializer || !is_declared_name(at)) continue;
      const std::string_view name = tokens_[at];
      signature_.names.emplace(name);
      if (token(at - 1) == "struct") structs_.emplace(name, at);
      if (token(at + 1) != "(") continue;
      functions_[name] = at;
      if (name == "apply" || name == "combine" || name == "keep") signature_.function = name;
    }
  }

  [[nodiscard]] bool is_declared_name(std::size_t at) const {
    return is_word(at) && (is_word(at - 1) || token(at - 1) == "]" || token(at - 1) == ",") &&
           std::string_view("({[=,;").find(token(at + 1)) != std::string_view::npos && token(at) != "layout" &&
           !built_in_glsl_type(token(at));
  }

  [[nodiscard]] GlslType read_type(std::size_t& at, unsigned depth = 0) const {
    while (skip(at, "highp") || skip(at, "mediump") || skip(at, "lowp") || skip(at, "precise")) continue;
    const std::string_view name = token(at++);
    if (std::optional<GlslType> type = built_in_glsl_type(name)) return *std::move(type);
    const auto found = structs_.find(name);
    if (found == structs_.end()) refuse("`", name, "` is no scalar, vector or matrix, nor a struct that it declares");
    if (depth == 8) refuse("structs nest more than 8 deep in `", name, "`");
    GlslType type{std::string(name)};
    std::size_t member = found->second + 1;
    expect(member, "{");
    do {
      read_members(type, member, depth + 1);
    } while (!skip(member, "}"));
    type.bytes = round_up(type.bytes, type.alignment);
    return type;
  }

  /// One declaration, such as `float a, b[3];`.
  void read_members(GlslType& whole, std::size_t& at, unsigned depth) const {
    const GlslType type = read_type(at, depth);
    do {
      const std::string name = read_name(at);
      std::uint32_t length = 1;
      const bool is_array = skip(at, "[");
      if (is_array) {
        const std::string_view digits = token(at++);
        length = 0;
        std::from_chars(digits.data(), digits.data() + digits.size(), length);
        if (digits[0] == '0' || length == 0) refuse("the length of `", name, "` is not a plain decimal number");
        expect(at, "]");
      }
      if (whole.bytes + std::uint64_t{length} * type.bytes > largest_type) {
        refuse("`", whole.name, "` has more than ", largest_type, " bytes");
      }
      whole.add("." + name, is_array ? type.repeated(length, "") : type);
    } while (skip(at, ","));
    expect(at, ";");
  }

  [[nodiscard]] SnippetParameter read_parameter(std::size_t& at) const {
    while (skip(at, "const") || skip(at, "precise") || skip(at, "in")) continue;
    const bool is_out = skip(at, "out");
    const bool is_written = is_out || skip(at, "inout");
    GlslType type = read_type(at);
    if (type.bytes > 2 && type.bytes % 4 != 0) {
      refuse("`", type.name, "` has ", type.bytes, " bytes, but a parameter has 1, 2 or a multiple of 4");
    }
    return {read_name(at), std::move(type), !is_out, is_written};
  }

  [[nodiscard]] std::vector<SnippetParameter> parameters_of(std::string_view function, std::string_view result) const {
    const std::size_t name = functions_.at(function);
    if (token(name - 1) != result) refuse("`", function, "` must return ", result, ", not ", token(name - 1));
    std::size_t at = name + 2;
    if (token(at) == ")") refuse("`", function, "` has no parameters");
    std::vector<SnippetParameter> parameters;
    do {
      parameters.push_back(read_parameter(at));
    } while (skip(at, ",") && parameters.size() <= snippet_constants::elementwise_argument_words);
    if (token(at - 1) != ",") expect(at, ")");
    return parameters;
  }

  void read_operator() {
    std::size_t result = functions_.at("combine") - 1;
    const GlslType& value = signature_.value = read_type(result);
    if (value.bytes % 4 != 0 || value.bytes > largest_value) {
      refuse("`", value.name, "` has ", value.bytes, " bytes, but an operator takes a multiple of 4, up to ",
             largest_value);
    }
    const std::vector<SnippetParameter> pair = parameters_of("combine", value.name);
    if (pair.size() != 2 || pair[0].type.name != value.name || pair[1].type.name != value.name) {
      refuse("`combine` must take two of ", value.name);
    }
    if (functions_.contains("map")) signature_.parameters = parameters_of("map", value.name);
  }

  /// Large values get room in the order of the parameters, while there is some.
  void assign_slots(std::uint32_t words) {
    if (2 * signature_.parameters.size() > words) refuse("it has more than ", words / 2, " parameters");
    auto spare = static_cast<std::uint32_t>(words - 2 * signature_.parameters.size());
    std::uint32_t next = 0;
    for (SnippetParameter& parameter : signature_.parameters) {
      const std::uint32_t more = (std::max)(parameter.type.words(), 2U) - 2;
      if (!parameter.is_written && more <= spare) {
        parameter.slot_words += more;
        spare -= more;
      }
      parameter.slot = std::exchange(next, next + parameter.slot_words);
    }
  }

  std::string name_;
  std::vector<std::string_view> tokens_;
  /// Where each one's name is among the tokens.
  std::map<std::string_view, std::size_t> structs_;
  std::map<std::string_view, std::size_t> functions_;
  SnippetSignature signature_;
};

}  // namespace scoria::detail
