// From a user's GLSL to the SPIR-V of its kernels, alike at run time and at build time.
//
// The kernels carry every value as words. The code generated here turns words into the user's types and back.
#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include <scoria/detail/dispatch/snippet_signature.hpp>
#include <scoria/detail/pipeline/glsl_source.hpp>

namespace scoria::detail {

/// A compiled snippet is this word, then its text and each of its modules, every one after its length in words.
/// Change it with the layout of any kernel's arguments.
inline constexpr std::uint32_t snippet_magic = 0x53'6E'70'02;

/// The modules of an operator, in order. An Elementwise and a predicate have one.
enum class OperatorModule { scan, segmented_scan, reduce_segments };

/// What follows the generated code in each module.
[[nodiscard]] inline std::vector<std::string_view> snippet_kernels(std::string_view function) {
  if (function == "apply") return {"#include <scoria/detail/dispatch/shaders/elementwise.glsl>\n"};
  if (function == "keep") return {"#include <scoria/detail/algorithm/shaders/select.comp>\n"};
  return {"#include <scoria/detail/algorithm/shaders/scan.glsl>\n",
          "#define SEGMENTED\n#include <scoria/detail/algorithm/shaders/scan.glsl>\n",
          "#include <scoria/detail/algorithm/shaders/reduce_segments.comp>\n"};
}

/// Statements that fill `variable` from the array `words`, from `place` on.
[[nodiscard]] inline std::string unpacking(const GlslType& type, std::string_view variable, std::string_view words,
                                           std::uint32_t place) {
  std::string code;
  for (const auto& [path, scalar, offset] : type.leaves) {
    const std::uint32_t index = place + offset / 4;
    const std::string word = concat(words, "[", index, "]");
    const std::string range = concat(", ", offset % 4 * 8, ", ", scalar->bytes * 8, ")");
    std::string value;
    if (scalar->bytes == 8) {
      const std::string_view pack = scalar->kind == ScalarKind::floating ? "(packDouble2x32" : "(packUint2x32";
      value = concat(scalar->name, pack, "(uvec2(", word, ", ", words, "[", index + 1, "])))");
    } else if (scalar->kind == ScalarKind::floating) {
      value = scalar->bytes == 4 ? concat("uintBitsToFloat(", word, ")")
                                 : concat("unpackHalf2x16(", word, ")[", offset % 4 / 2, "]");
    } else {
      const std::string bits = scalar->kind == ScalarKind::signed_integer ? concat("int(", word, ")") : word;
      value = scalar->bytes == 4 ? bits : concat(scalar->name, "(bitfieldExtract(", bits, range, ")");
    }
    code += concat("  ", variable, path, " = ", value, ";\n");
  }
  return code;
}

/// The reverse. Padding keeps what `words` held.
[[nodiscard]] inline std::string packing(const GlslType& type, std::string_view variable, std::string_view words,
                                         std::uint32_t place) {
  std::string code;
  for (const auto& [path, scalar, offset] : type.leaves) {
    const std::uint32_t index = place + offset / 4;
    const std::string word = concat(words, "[", index, "]");
    const std::string value = concat(variable, path);
    const bool is_float = scalar->kind == ScalarKind::floating;
    if (scalar->bytes == 8) {
      const std::string pair = concat(is_float ? "unpackDouble2x32((" : "unpackUint2x32(uint64_t(", value, "))");
      code += concat("  ", word, " = ", pair, "[0];\n  ", words, "[", index + 1, "] = ", pair, "[1];\n");
    } else if (scalar->bytes == 4) {
      code += concat("  ", word, is_float ? " = floatBitsToUint(" : " = uint(", value, ");\n");
    } else {
      const std::string bits = concat(is_float ? "scoria_half_bits(" : "uint(", value, ")");
      code += concat("  ", word, " = bitfieldInsert(", word, ", ", bits, ", ", offset % 4 * 8, ", ", scalar->bytes * 8,
                     ");\n");
    }
  }
  return code;
}

/// Defines `scoria_apply`, `scoria_keep` or `scoria_map`, and what shaders/parameters.glsl needs.
[[nodiscard]] inline std::string row_function(const SnippetSignature& signature) {
  std::string table;
  std::string before;
  std::string names;
  std::string after;
  std::uint32_t place = 0;
  for (std::size_t number = 0; number < signature.parameters.size(); ++number) {
    const SnippetParameter& parameter = signature.parameters[number];
    const std::string name = concat("scoria_", number);
    table += concat(" X(", number, ", ", parameter.type.bytes, ", ", parameter.slot, ", ", place, ", ",
                    parameter.is_read ? "true, " : "false, ", parameter.is_written ? "true)" : "false)");
    before += concat("  ", parameter.type.name, " ", name, ";\n", unpacking(parameter.type, name, "scoria_row", place));
    names += concat(number == 0 ? "" : ", ", name);
    if (parameter.is_written) after += packing(parameter.type, name, "scoria_row", place);
    place += parameter.type.words();
  }
  const std::string head = concat("(uint scoria_index, uint scoria_row[", place, "]) {\n  i = scoria_index;\n", before);
  const std::string code = concat("#define PARAMETERS(X)", table, "\n#define ROW_WORDS ", place, "\n");
  if (signature.function == "keep") return concat(code, "bool scoria_keep", head, "  return keep(", names, ");\n}\n");
  if (signature.function == "apply") {
    return concat(code, "uint[", place, "] scoria_apply", head, "  apply(", names, ");\n", after,
                  "  return scoria_row;\n}\n");
  }
  return concat(code, "uint[TERM_WORDS] scoria_map", head, "  return scoria_pack(map(", names, "));\n}\n");
}

/// Defines TERM_WORDS and `scoria_combine`.
[[nodiscard]] inline std::string operator_functions(const GlslType& value) {
  return concat("#define TERM_WORDS ", value.words(), "\n", value.name,
                " scoria_unpack(uint scoria_words[TERM_WORDS]) {\n  ", value.name, " scoria_value;\n",
                unpacking(value, "scoria_value", "scoria_words", 0), "  return scoria_value;\n}\n",
                "uint[TERM_WORDS] scoria_pack(", value.name, " scoria_value) {\n", "  uint scoria_words[TERM_WORDS];\n",
                "  for (uint scoria_k = 0u; scoria_k < TERM_WORDS; ++scoria_k) scoria_words[scoria_k] = 0u;\n",
                packing(value, "scoria_value", "scoria_words", 0), "  return scoria_words;\n}\n",
                "uint[TERM_WORDS] scoria_combine(uint scoria_a[TERM_WORDS], uint scoria_b[TERM_WORDS]) {\n",
                "  return scoria_pack(combine(scoria_unpack(scoria_a), scoria_unpack(scoria_b)));\n}\n");
}

[[nodiscard]] inline bool is_swizzle(std::string_view name) {
  const auto is_of = [&](std::string_view letters) { return name.find_first_not_of(letters) == std::string::npos; };
  return name.size() <= 4 && (is_of("xyzw") || is_of("rgba") || is_of("stpq"));
}

/// The user's text and the generated code. Macros give the user's names a prefix there, so that none meets a kernel's.
[[nodiscard]] inline std::string snippet_glsl(std::string_view text, std::string_view name,
                                              const SnippetSignature& signature) {
  std::string opening =
      "#version 460\n#extension GL_EXT_shader_explicit_arithmetic_types_int64 : enable\n"
      "#include <scoria/detail/dispatch/shaders/half.glsl>\n";
  std::string closing;
  const auto define = [&](std::string_view macro, std::string_view meaning) {
    opening += concat("#define ", macro, " ", meaning, "\n");
    closing += concat("#undef ", macro, "\n");
  };
  for (const GlslScalar& scalar : glsl_scalars) {
    if (scalar.bytes >= 4 || scalar.kind == ScalarKind::boolean) continue;
    const GlslScalar& wide = *std::ranges::find(glsl_scalars, scalar.kind, &GlslScalar::kind);
    define(scalar.name, wide.name);
    for (const int length : {2, 3, 4}) define(concat(scalar.vector, length), concat(wide.vector, length));
  }
  for (const std::string& declared : signature.names) {
    if (!is_swizzle(declared) && !signature.macros.contains(declared)) define(declared, "user_" + declared);
  }
  std::string code = concat(opening, "#define SNIPPET\nuint i;\n#line 1 \"", name, "\"\n", text);
  code += "#line 1 \"generated code\"\n";
  for (const std::string& macro : signature.macros) code += concat("#undef ", macro, "\n");
  if (signature.function == "combine") code += operator_functions(signature.value);
  if (!signature.parameters.empty()) code += row_function(signature);
  return code + closing;
}

using CompileModule = std::function<std::vector<std::uint32_t>(const std::string& glsl)>;

/// `name` is what messages call `source`.
[[nodiscard]] inline std::vector<std::uint32_t> compile_snippet(std::string_view source, std::string name,
                                                                const CompileModule& compile) {
  if (is_utf16(source)) fail(ErrorKind::shader, "The GLSL of \"", name, "\" is UTF-16. Save it as UTF-8.");
  std::string text = clean_glsl(source);
  const SnippetSignature signature = SignatureReader(text, name).read();
  const auto would_end_name = [](char c) { return c == '"' || c == '\\' || c == '\n' || c == '\r'; };
  std::ranges::replace_if(name, would_end_name, '_');
  const std::string glsl = snippet_glsl(text, name, signature);
  text.resize(round_up(text.size(), 4), '\n');
  std::vector<std::uint32_t> words(2 + text.size() / 4);
  words[0] = snippet_magic;
  words[1] = static_cast<std::uint32_t>(text.size() / 4);
  std::memcpy(words.data() + 2, text.data(), text.size());
  for (const std::string_view kernel : snippet_kernels(signature.function)) {
    const std::vector<std::uint32_t> spirv = compile(concat(glsl, kernel));
    words.push_back(static_cast<std::uint32_t>(spirv.size()));
    words.insert(words.end(), spirv.begin(), spirv.end());
  }
  return words;
}

}  // namespace scoria::detail
