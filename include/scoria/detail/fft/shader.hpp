#pragma once

// Every FFT shader is written for a dense array, and reaches memory through `load_input` and `store_output`. Those
// apply the layout, the storage type, zero padding, conjugation and scaling, so none of these costs a pass of its own.

#include <algorithm>
#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <scoria/detail/fft/array.hpp>
#include <scoria/detail/fft/code.hpp>

namespace scoria::detail {

template <class... Parts>
[[nodiscard]] std::string glsl_macro(std::string_view name, const Parts&... value) {
  return concat("#define ", name, " ", value..., "\n");
}

/// One of shaders/, which compile_glsl has built in.
[[nodiscard]] inline std::string glsl_file(std::string_view name) {
  return concat("#include <scoria/detail/fft/shaders/", name, ".glsl>\n");
}

[[nodiscard]] inline std::string glsl_number(std::string_view name, std::uint64_t value) {
  return glsl_macro(name, value, "u");
}
[[nodiscard]] inline std::string glsl_flag(std::string_view name, bool value) {
  return glsl_macro(name, value ? "true" : "false");
}

/// The steps of shaders/locate.glsl for one axis.
[[nodiscard]] inline std::string axis_steps(const FftAxis& axis, bool is_outermost) {
  constexpr std::array<std::string_view, 4> weights{"", "ROOT_TWO", "ROOT_HALF", "REAL_PART"};
  const auto weigh = [&](FftEdge edge, std::uint64_t position) {
    if (edge == FftEdge::none) return std::string();
    return concat("WEIGH(", position, "u, ", weights.at(static_cast<std::size_t>(edge)), ") ");
  };
  std::string steps = is_outermost ? "OUTERMOST_AXIS " : concat("INNER_AXIS(", axis.size, "u) ");
  steps += weigh(axis.first_edge, 0) + weigh(axis.last_edge, axis.size - 1);
  if (axis.roll != 0) steps += concat("ROLL(", axis.roll, "u, ", axis.size, "u) ");
  if (axis.count < axis.size) steps += concat("WINDOW(", axis.first, "u, ", axis.count, "u) ");
  if (axis.is_counted) steps += "BATCH ";
  if (axis.index_stride != 0) steps += concat("NUMBER(", axis.index_stride, "u) ");
  return axis.count > 1 ? concat(steps, "STRIDE(", axis.stride, "u) ") : steps;
}

/// The axes of an array in dense order, innermost first. Those that continue each other become one.
[[nodiscard]] inline std::vector<FftAxis> merged_axes(const FftArray& array) {
  std::vector<FftAxis> axes;
  for (std::size_t i = array.axes.size(); i-- > 0;) {
    const FftAxis& axis = array.axes[i];
    if (axis.size == 1 && axis.is_plain()) continue;
    FftAxis* inner = axes.empty() ? nullptr : &axes.back();
    if (inner != nullptr && inner->is_plain() && axis.is_plain() && axis.stride == inner->size * inner->stride) {
      inner->count = inner->size *= axis.size;
    } else {
      axes.push_back(axis);
    }
  }
  return axes;
}

[[nodiscard]] inline bool is_dense(const FftArray& array) {
  const std::vector<FftAxis> axes = merged_axes(array);
  return axes.size() == 1 && axes[0].is_plain() && axes[0].stride == 1;
}

/// LOCATE_INPUT or LOCATE_OUTPUT.
[[nodiscard]] inline std::string locating_steps(const FftArray& array) {
  const std::vector<FftAxis> axes = merged_axes(array);
  const auto has_window = [](const FftAxis& axis) { return axis.count < axis.size; };
  std::string steps = std::any_of(axes.begin(), axes.end(), has_window) ? "BEGIN_PADDED " : "BEGIN_WHOLE ";
  if (std::ranges::any_of(axes, &FftAxis::is_counted)) steps = "BEGIN_COUNTED ";
  for (const FftAxis& axis : axes) steps += axis_steps(axis, &axis == &axes.back());
  return steps;
}

/// Whether the elements 2k and 2k + 1 of a real array lie together, from an even position on.
[[nodiscard]] inline bool pairs_adjoin(const FftArray& array) {
  const std::vector<FftAxis> axes = merged_axes(array);
  const auto suits = [&](const FftAxis& axis) {
    if (axis.first_edge != FftEdge::none || axis.last_edge != FftEdge::none || axis.index_stride != 0) return false;
    if (&axis != &axes.front()) return axis.count == 1 || axis.stride % 2 == 0;
    return axis.stride == 1 && !axis.is_counted && (axis.size | axis.count | axis.first | axis.roll) % 2 == 0;
  };
  return !array.is_complex && array.number_bytes >= 4 && !axes.empty() && std::ranges::all_of(axes, suits);
}

/// The push constants that the 128 bytes of every device leave for a callback's arguments.
inline constexpr std::uint32_t callback_words = 10;

/// A user's code on the input or the output.
struct FftCallback {
  /// Defines `load_callback` or `store_callback`. Empty: there is none.
  std::string glsl = {};
  /// Whether the array is in memory too.
  bool has_memory = true;
};

/// How one pass reaches its input and its output.
struct PassIo {
  bool is_double = false;
  /// Null for a dense array of the pass's own type.
  const FftArray* source = nullptr;
  const FftArray* target = nullptr;
  bool conjugates = false;
  bool multiplies = false;
  bool correlates = false;
  std::uint64_t factor_count = 1;
  bool scales = false;
  /// Whether it takes a PieceArguments.
  bool is_counted = false;
  FftCallback load = {};
  FftCallback store = {};
};

[[nodiscard]] inline std::string side_macros(std::string_view side, const FftArray* given, bool is_double,
                                             bool wants_complex) {
  const FftArray dense{is_double ? 8U : 4U, wants_complex, {FftAxis{UINT32_MAX}}};
  const FftArray& array = given != nullptr ? *given : dense;
  constexpr std::array<std::string_view, 6> types{"float16_t", "f16vec2", "float", "vec2", "double", "dvec2"};
  return glsl_macro(concat(side, "_TYPE"), types.at(array.number_bytes / 4 * 2 + (array.is_complex ? 1 : 0))) +
         glsl_macro(concat(side, "_BYTES"), array.element_bytes()) +
         glsl_macro(concat(side, "_VALUE"), array.is_complex ? "Complex" : "Real") +
         glsl_macro(concat(side, "_IS_PAIRED"), wants_complex && !array.is_complex ? 1 : 0) +
         glsl_macro(concat(side, "_PAIRS_ADJOIN"), pairs_adjoin(array) ? 1 : 0) +
         glsl_macro(concat(side, "_IS_DENSE"), is_dense(array) ? 1 : 0) +
         glsl_macro(concat("LOCATE_", side), locating_steps(array)) +
         (array.number_bytes == 2 ? "#extension GL_EXT_shader_16bit_storage : require\n" : "");
}

/// The whole shader for a pass that defines `transform`, on a device whose grid has rows of `row_groups`.
[[nodiscard]] inline std::string fft_shader(const FftPass& pass, const PassIo& io, std::uint32_t row_groups = 0) {
  const bool has_one_row = std::uint64_t{pass.groups[0]} * pass.groups[1] * pass.groups[2] <= row_groups;
  return concat(
      "#version 450\n", glsl_macro("Real", io.is_double ? "double" : "float"),
      glsl_macro("Complex", io.is_double ? "dvec2" : "vec2"), glsl_macro("COMPLEX_BYTES", io.is_double ? 16 : 8),
      side_macros("INPUT", io.source, io.is_double, !pass.loads_real),
      side_macros("OUTPUT", io.target, io.is_double, !pass.stores_real),
      glsl_macro("CONJUGATES", io.conjugates ? 1 : 0), glsl_macro("MULTIPLIES", io.multiplies ? 1 : 0),
      glsl_macro("CORRELATES", io.correlates ? 1 : 0), glsl_macro("SCALES", io.scales ? 1 : 0),
      glsl_macro("IS_COUNTED", io.is_counted ? 1 : 0), glsl_number("CALLBACK_WORDS", callback_words),
      glsl_macro("CALLS_LOAD", io.load.glsl.empty() ? 0 : 1), glsl_macro("CALLS_STORE", io.store.glsl.empty() ? 0 : 1),
      glsl_macro("READS_INPUT", io.load.has_memory ? 1 : 0), glsl_macro("WRITES_OUTPUT", io.store.has_memory ? 1 : 0),
      glsl_number("FACTOR_COUNT", io.factor_count), glsl_macro("HAS_ONE_ROW", has_one_row ? 1 : 0),
      glsl_macro("GROUPS", "uvec3(", pass.groups[0], "u, ", pass.groups[1], "u, ", pass.groups[2], "u)"),
      glsl_file("prelude"), io.load.glsl, io.store.glsl, pass.glsl, glsl_file("main"));
}

}  // namespace scoria::detail
