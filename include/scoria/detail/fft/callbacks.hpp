#pragma once

// Users' callbacks: their parameters, the GLSL around their statements, and a call's arguments.

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <scoria/detail/dispatch/bound_arguments.hpp>
#include <scoria/detail/dispatch/snippet_compiler.hpp>
#include <scoria/detail/fft/decomposition.hpp>
#include <scoria/detail/fft/kernel.hpp>
#include <scoria/fft/callbacks.hpp>

namespace scoria::detail {

class CallbackParameters {
 public:
  /// `plan` names the plan in messages.
  CallbackParameters(std::string_view text, std::string_view plan) {
    const std::string clean = clean_glsl(text);
    const std::vector<std::string_view> tokens = glsl_tokens(clean);
    std::vector<std::string_view> declaration;
    for (const std::string_view& token : tokens) {
      if (token != ",") declaration.push_back(token);
      if (token == "," || &token == &tokens.back()) add(std::exchange(declaration, {}), plan);
    }
    if (words_ > callback_words) {
      fail(ErrorKind::invalid_argument, plan, ": the callbacks' parameters take ", 4 * words_,
           " bytes, but the limit is ", 4 * callback_words, ". Put the values in a buffer, which takes 8.");
    }
  }

  /// The function `<side>_callback` of shaders/load_store.glsl, for arrays of `size` elements.
  [[nodiscard]] std::string function(std::string_view side, std::string_view statements, std::uint64_t size) const {
    if (statements.empty()) return {};
    std::string types =
        "#extension GL_EXT_shader_8bit_storage : enable\n#extension GL_EXT_shader_16bit_storage : enable\n";
    std::string variables = concat("  const uint index = array * ", size, "u + i;\n");
    for (const auto& [name, type, is_buffer, access, word] : parameters_) {
      if (!is_buffer) {
        variables += concat("  ", type.name, " ", name, ";\n", unpacking(type, name, "arguments.words", word));
        continue;
      }
      const std::string block = concat(side, "_buffer", word);
      const std::string_view qualifier = access == Access::read    ? "readonly"
                                         : access == Access::write ? "writeonly"
                                                                   : "";
      types += concat("layout(buffer_reference, std430, buffer_reference_align = ", type.bytes, ") ", qualifier,
                      " buffer ", block, " { ", type.name, " at[]; };\n");
      variables += concat("  ", block, " ", name, " = ", block, "(uvec2(arguments.words[", word, "], arguments.words[",
                          word + 1, "]));\n");
    }
    return concat(types, "void ", side, "_callback(inout ", side == "load" ? "INPUT" : "OUTPUT",
                  "_VALUE value, uint array, uint i) {\n", variables, "#line 1 \"", side, "\"\n",
                  with_members(clean_glsl(statements)), "}\n#line 1 \"transform\"\n");
  }

  /// Checks `arguments`, also against the spans that the plan itself reads and writes.
  [[nodiscard]] PieceArguments bind(const Call& call, const std::vector<Argument>& arguments,
                                    std::initializer_list<Call::Operand> inputs,
                                    std::initializer_list<Call::Operand> outputs) const {
    if (arguments.size() != parameters_.size()) {
      call.refuse(arguments.size(), " arguments were given for the ", parameters_.size(),
                  " parameters of its callbacks.");
    }
    PieceArguments bound;
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      const Parameter& parameter = parameters_[i];
      const std::string name = concat("the argument for `", parameter.name, "`");
      std::uint32_t* words = &bound.words.at(parameter.word);
      if (parameter.is_buffer != arguments[i].value().empty())
        call.refuse(name, " must be ", parameter.is_buffer ? "a span." : "a value.");
      if (!parameter.is_buffer) {
        bind_value(call, name, parameter.type, arguments[i], words);
        continue;
      }
      const Call::Operand operand{name, checked_range(call, name, parameter, arguments[i])};
      call.expect_usable({operand}, {});
      for (const Call::Operand& output : outputs) call.expect_usable({operand}, {output});
      if (parameter.access != Access::read) call.expect_usable(inputs, {operand});
      for (const BufferAccess& other : bound.accesses) {
        const bool writes = parameter.access != Access::read || other.access != Access::read;
        if (writes) call.expect_usable({{"another argument", other.range}}, {operand});
      }
      const VkDeviceAddress address = operand.range.address();
      std::memcpy(words, &address, sizeof address);
      bound.accesses.push_back({operand.range, parameter.access});
    }
    return bound;
  }

 private:
  struct Parameter {
    std::string name;
    GlslType type;
    bool is_buffer = false;
    Access access = Access::read;
    /// Its first among the pushed words.
    std::uint32_t word = 0;
  };

  /// `[in | out | inout] TYPE NAME [[]]`
  void add(const std::vector<std::string_view>& tokens, std::string_view plan) {
    const auto token = [&](std::size_t i) { return i < tokens.size() ? tokens[i] : std::string_view(" "); };
    const Access access = token(0) == "out" ? Access::write : token(0) == "inout" ? Access::read_write : Access::read;
    const std::size_t at = access != Access::read || token(0) == "in" || token(0) == "const" ? 1 : 0;
    const auto refuse = [&](const auto&... parts) {
      fail(ErrorKind::invalid_argument, plan, ": parameter ", parameters_.size() + 1, " of the callbacks ", parts...);
    };
    const bool is_buffer = token(at + 2) == "[" && token(at + 3) == "]";
    if (tokens.size() != at + (is_buffer ? 4 : 2) || !is_glsl_letter(token(at + 1)[0])) {
      refuse("is not of the form `float gain`, `float window[]` or `out float levels[]`.");
    }
    if (access != Access::read && !is_buffer) refuse("is written, so it must be a buffer: add [] to its name.");
    const std::optional<GlslType> type = built_in_glsl_type(token(at));
    if (!type || !is_usable(*type, is_buffer)) {
      refuse("has the type ", token(at),
             ". A value is a float, double, int or uint, or a vector. A buffer may also hold ",
             "8 and 16 bits, but no vector of 3.");
    } else {
      parameters_.push_back({std::string(token(at + 1)), *type, is_buffer, access, words_});
      words_ += is_buffer ? 2 : type->words();
    }
  }

  [[nodiscard]] static bool is_usable(const GlslType& type, bool is_buffer) {
    const GlslScalar& scalar = *type.leaves[0].scalar;
    if (scalar.kind == ScalarKind::boolean || (scalar.bytes == 8 && scalar.kind != ScalarKind::floating)) return false;
    return is_buffer ? std::has_single_bit(type.bytes) : scalar.bytes >= 4;
  }

  /// Makes `buffer[` into `buffer.at[`. A macro would also catch a swizzle of that name.
  [[nodiscard]] std::string with_members(std::string_view statements) const {
    const std::vector<std::string_view> tokens = glsl_tokens(statements);
    std::string glsl(statements);
    for (std::size_t i = tokens.size(); i-- > 1;) {
      const auto is_named = [&](const Parameter& parameter) {
        return parameter.is_buffer && parameter.name == tokens[i - 1];
      };
      if (tokens[i] == "[" && (i < 2 || tokens[i - 2] != ".") && std::ranges::any_of(parameters_, is_named)) {
        glsl.insert(static_cast<std::size_t>(tokens[i].data() - statements.data()), ".at");
      }
    }
    return glsl;
  }

  static void bind_value(const Call& call, const std::string& name, const GlslType& type, const Argument& argument,
                         std::uint32_t* words) {
    if (matches(argument.type(), type)) {
      std::memcpy(words, argument.value().data(), type.bytes);
    } else if (type.leaves.size() != 1 || !convert_value(argument, {type.bytes, type.leaves[0].scalar->kind}, words)) {
      call.refuse(name, " is ", describe(argument.type()), ", which does not convert to ", type.name, " without loss.");
    }
  }

  [[nodiscard]] static ByteRange checked_range(const Call& call, const std::string& name, const Parameter& parameter,
                                               const Argument& argument) {
    const ByteRange range = argument.memory().bytes();
    if (!matches(argument.type(), parameter.type)) {
      call.refuse(name, " is a span of ", describe(argument.type()), ", but the parameter holds ", parameter.type.name,
                  ".");
    }
    if (parameter.access != Access::read && !argument.writable())
      call.refuse(name, " is written, so it cannot be const.");
    if (range.size > largest_fft_bytes)
      call.refuse(name, " has ", range.size, " bytes; the limit is ", largest_fft_bytes, ".");
    call.expect_aligned(name, range, parameter.type.bytes);
    return range;
  }

  std::vector<Parameter> parameters_;
  std::uint32_t words_ = 0;
};

/// Puts the callbacks on the first and the last transform.
inline void attach_callbacks(Decomposition& decomposition, const FftCallbacks& callbacks,
                             const CallbackParameters& parameters, std::string_view plan) {
  const auto callback = [&](std::string_view side, const std::string& statements, bool has_memory,
                            const FftArray& array) {
    if (statements.empty() && !has_memory) {
      fail(ErrorKind::invalid_argument, plan, ": without its ", side == "load" ? "input" : "output", " it needs a ",
           side, " callback.");
    }
    std::uint64_t size = 1;
    for (std::size_t i = 1; i < array.axes.size(); ++i)
      size = checked_multiply(size, array.axes[i].count, "A transform's size");
    if (!statements.empty() && array.axes[0].size > UINT32_MAX / size) {
      fail(ErrorKind::unsupported, plan, ": callbacks count up to ", UINT32_MAX, " elements. Use a smaller batch.");
    }
    return FftCallback{parameters.function(side, statements, size), has_memory};
  };
  std::vector<AxisTransform>& transforms = decomposition.transforms;
  transforms.front().problem.load = callback("load", callbacks.load, callbacks.reads_input, decomposition.source);
  transforms.back().problem.store = callback("store", callbacks.store, callbacks.writes_output, decomposition.target);
  for (std::size_t i = 1; !callbacks.writes_output && i < transforms.size(); ++i) {
    transforms[i - 1].to = transforms[i].from = FftBuffer::scratch;
  }
}

}  // namespace scoria::detail
