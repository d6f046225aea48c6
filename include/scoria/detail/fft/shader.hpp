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
#include <scoria/detail/fft/program.hpp>
#include <scoria/detail/fft/shader_glsl.hpp>

namespace scoria::detail {

template <class... Parts>
[[nodiscard]] std::string glsl_macro(std::string_view name, const Parts&... value) {
  return concat("#define ", name, " ", value..., "\n");
}

[[nodiscard]] inline std::string glsl_number(std::string_view name, std::uint64_t value) {
  return glsl_macro(name, value, "u");
}
[[nodiscard]] inline std::string glsl_flag(std::string_view name, bool value) {
  return glsl_macro(name, value ? "true" : "false");
}

/// Takes the innermost remaining axis off `index`.
[[nodiscard]] inline std::string axis_glsl(const FftAxis& axis, bool is_outermost) {
  constexpr std::array<std::string_view, 4> weights{"", "ROOT_TWO", "ROOT_HALF", "REAL_PART"};
  const auto weigh = [&](FftEdge edge, std::uint64_t position) {
    if (edge == FftEdge::none) return std::string();
    return concat("if (p == ", position, "u) weight *= ", weights.at(static_cast<std::size_t>(edge)), "; ");
  };
  std::string glsl = is_outermost ? "p = index; " : concat("p = index % ", axis.size, "u; index /= ", axis.size, "u; ");
  glsl += weigh(axis.first_edge, 0) + weigh(axis.last_edge, axis.size - 1);
  if (axis.roll != 0) glsl += concat("p = (p + ", axis.roll, "u) % ", axis.size, "u; ");
  if (axis.count < axis.size) glsl += concat("p -= ", axis.first, "u; exists = exists && p < ", axis.count, "u; ");
  return axis.count > 1 ? concat(glsl, "at += p * ", axis.stride, "u; ") : glsl;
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

/// WALK_INPUT or WALK_OUTPUT.
[[nodiscard]] inline std::string walk_glsl(const FftArray& array) {
  const std::vector<FftAxis> axes = merged_axes(array);
  const auto has_window = [](const FftAxis& axis) { return axis.count < axis.size; };
  std::string glsl = concat("uint p, at = 0; Complex weight = Complex(1); ",
                            std::any_of(axes.begin(), axes.end(), has_window) ? "" : "const ", "bool exists = true; ");
  for (const FftAxis& axis : axes) glsl += axis_glsl(axis, &axis == &axes.back());
  return glsl;
}

/// How one step reaches its input and its output.
struct FftPorts {
  bool is_double = false;
  /// Null for a dense array of the step's own type.
  const FftArray* source = nullptr;
  const FftArray* target = nullptr;
  bool conjugates = false;
  bool multiplies = false;
  std::uint64_t factor_count = 1;
};

[[nodiscard]] inline std::string port_glsl(std::string_view side, const FftArray* given, bool is_double,
                                           bool wants_complex) {
  const FftArray dense{is_double ? 8U : 4U, wants_complex, {FftAxis{UINT32_MAX}}};
  const FftArray& array = given != nullptr ? *given : dense;
  constexpr std::array<std::string_view, 6> types{"float16_t", "f16vec2", "float", "vec2", "double", "dvec2"};
  return glsl_macro(concat(side, "_TYPE"), types.at(array.number_bytes / 4 * 2 + (array.is_complex ? 1 : 0))) +
         glsl_macro(concat(side, "_BYTES"), array.element_bytes()) +
         glsl_macro(concat(side, "_VALUE"), array.is_complex ? "Complex" : "Real") +
         glsl_macro(concat(side, "_IS_PAIRED"), wants_complex && !array.is_complex ? 1 : 0) +
         glsl_macro(concat(side, "_IS_DENSE"), is_dense(array) ? 1 : 0) +
         glsl_macro(concat("WALK_", side), walk_glsl(array)) +
         (array.number_bytes == 2 ? "#extension GL_EXT_shader_16bit_storage : require\n" : "");
}

/// The marks by which a step says that it loads or stores real numbers rather than complex ones.
inline constexpr std::string_view loads_real = "// loads Real\n";
inline constexpr std::string_view stores_real = "// stores Real\n";

[[nodiscard]] inline bool has_mark(const FftStep& step, std::string_view mark) noexcept {
  return step.glsl.find(mark) != std::string::npos;
}

/// The whole shader for a step that defines `transform`.
[[nodiscard]] inline std::string fft_shader(const FftStep& step, const FftPorts& ports) {
  return concat("#version 450\n", glsl_macro("Real", ports.is_double ? "double" : "float"),
                glsl_macro("Complex", ports.is_double ? "dvec2" : "vec2"),
                glsl_macro("COMPLEX_BYTES", ports.is_double ? 16 : 8),
                port_glsl("INPUT", ports.source, ports.is_double, !has_mark(step, loads_real)),
                port_glsl("OUTPUT", ports.target, ports.is_double, !has_mark(step, stores_real)),
                glsl_macro("CONJUGATES", ports.conjugates ? 1 : 0), glsl_macro("MULTIPLIES", ports.multiplies ? 1 : 0),
                glsl_macro("SCALES", ports.target != nullptr ? 1 : 0), glsl_number("FACTOR_COUNT", ports.factor_count),
                glsl_macro("GROUPS", "uvec3(", step.groups[0], "u, ", step.groups[1], "u, ", step.groups[2], "u)"),
                fft_prelude, step.glsl, fft_main);
}

}  // namespace scoria::detail
