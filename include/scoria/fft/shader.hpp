#pragma once

// Every FFT shader is written for a dense array, and reaches memory through `load_input` and `store_output`. Those
// apply the layout, the storage type, zero padding, conjugation and scaling, so none of these costs a pass of its own.

#include <array>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <scoria/fft/array.hpp>
#include <scoria/fft/program.hpp>

namespace scoria::detail {

inline constexpr std::string_view fft_prelude = R"glsl(
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require

layout(push_constant) uniform Arguments {
  uvec2 source, target, factors, tables[4];
  uvec2 source_sign, target_scale[2];  // A double, or a float in x.
} arguments;

layout(buffer_reference, std430, buffer_reference_align = INPUT_BYTES) readonly buffer Input { INPUT_TYPE at[]; };
layout(buffer_reference, std430, buffer_reference_align = OUTPUT_BYTES) writeonly buffer Output { OUTPUT_TYPE at[]; };
layout(buffer_reference, std430, buffer_reference_align = COMPLEX_BYTES) readonly buffer Factors { Complex at[]; };

#if COMPLEX_BYTES == 16
Real number(uvec2 bits) { return packDouble2x32(bits); }
const Real root_two = 1.4142135623730950488lf;
#else
Real number(uvec2 bits) { return uintBitsToFloat(bits.x); }
const Real root_two = 1.4142135623730950488;
#endif

Complex multiply(Complex a, Complex b) { return Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

Complex edge_weight(uint edge) {
  return edge == 1 ? Complex(root_two) : edge == 2 ? Complex(root_two / 2) : Complex(1, 0);
}

// Where the element with a dense index is kept. `rest` is what the outer axes have yet to take from the index.
struct Place { uint rest; uint at; bool exists; Complex weight; };

// Takes the innermost axis off the index. All arguments but the first are constants, so most of this folds away.
void walk(inout Place place, bool outermost, uint size, uint stride, uint count, uint first, uint roll,
          uint first_edge, uint last_edge) {
  uint position = outermost ? place.rest : place.rest % size;
  place.rest /= size;
  if (first_edge != 0 && position == 0) place.weight *= edge_weight(first_edge);
  if (last_edge != 0 && position == size - 1) place.weight *= edge_weight(last_edge);
  if (roll != 0) position = position + roll < size ? position + roll : position + roll - size;
  position -= first;
  if (count < size && position >= count) place.exists = false;
  place.at += position * stride;
}

Complex load_factor(uint index) { return Factors(arguments.factors).at[index % FACTOR_COUNT]; }

Complex load_element(uint index) {
  Place place = Place(index, 0, true, Complex(1));
  WALK_INPUT
  // Without a branch, so that a thread's loads can all be in flight at once.
  const Complex value = Complex(INPUT_VALUE(Input(arguments.source).at[place.exists ? place.at : 0]));
  return place.exists ? value * place.weight : Complex(0);
}

void store_element(uint index, Complex value) {
  Place place = Place(index, 0, true, Complex(1));
  WALK_OUTPUT
  if (!place.exists) return;
  if (MULTIPLIES) value = multiply(value, load_factor(place.at));
  if (IS_LAST) value *= Complex(number(arguments.target_scale[0]), number(arguments.target_scale[1]));
  Output(arguments.target).at[place.at] = OUTPUT_TYPE(OUTPUT_VALUE(value * place.weight));
}

// A shader may take two neighbours of a real array for one complex number.
#if INPUT_IS_PAIRED
Complex load_input(uint index) { return Complex(load_element(2 * index).x, load_element(2 * index + 1).x); }
#else
INPUT_VALUE load_input(uint index) {
  return INPUT_VALUE(load_element(index) * Complex(1, CONJUGATES ? number(arguments.source_sign) : 1));
}
#endif

#if OUTPUT_IS_PAIRED
void store_output(uint index, Complex value) {
  store_element(2 * index, value.xx);
  store_element(2 * index + 1, value.yy);
}
#else
void store_output(uint index, OUTPUT_VALUE value) { store_element(index, Complex(value)); }
#endif

uvec3 group_id, global_id;
void transform();
)glsl";

/// Follows the body. The workgroups are dispatched in rows as long as the device allows, whatever their own grid.
inline constexpr std::string_view fft_main = R"glsl(
void main() {
  const uint group = gl_WorkGroupID.y * gl_NumWorkGroups.x + gl_WorkGroupID.x;
  if (group >= GROUPS.x * GROUPS.y * GROUPS.z) return;
  group_id = uvec3(group % GROUPS.x, group / GROUPS.x % GROUPS.y, group / (GROUPS.x * GROUPS.y));
  global_id = group_id * gl_WorkGroupSize + gl_LocalInvocationID;
  transform();
}
)glsl";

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

/// The calls of `walk` for an array whose axes are in dense order. Axes that continue each other become one.
[[nodiscard]] inline std::string walk_glsl(const FftArray& array) {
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
  std::string glsl;
  for (const FftAxis& axis : axes) {
    glsl += concat("walk(place, ", &axis == &axes.back() ? "true" : "false", ", ", axis.size, "u, ",
                   axis.count > 1 ? axis.stride : 0, "u, ", axis.count, "u, ", axis.first, "u, ", axis.roll, "u, ",
                   static_cast<int>(axis.first_edge), ", ", static_cast<int>(axis.last_edge), "); ");
  }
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
         glsl_macro(concat("WALK_", side), walk_glsl(array)) +
         (array.number_bytes == 2 ? "#extension GL_EXT_shader_16bit_storage : require\n" : "");
}

/// The marks by which a step says that it loads or stores real numbers rather than complex ones.
inline constexpr std::string_view loads_real = "// loads Real\n";
inline constexpr std::string_view stores_real = "// stores Real\n";

/// The whole shader for a step that defines `transform`.
[[nodiscard]] inline std::string fft_shader(const FftStep& step, const FftPorts& ports) {
  const auto lacks = [&](std::string_view mark) { return step.glsl.find(mark) == std::string::npos; };
  return concat("#version 450\n", glsl_macro("Real", ports.is_double ? "double" : "float"),
                glsl_macro("Complex", ports.is_double ? "dvec2" : "vec2"),
                glsl_macro("COMPLEX_BYTES", ports.is_double ? 16 : 8),
                port_glsl("INPUT", ports.source, ports.is_double, lacks(loads_real)),
                port_glsl("OUTPUT", ports.target, ports.is_double, lacks(stores_real)),
                glsl_flag("CONJUGATES", ports.conjugates), glsl_flag("MULTIPLIES", ports.multiplies),
                glsl_flag("IS_LAST", ports.target != nullptr), glsl_number("FACTOR_COUNT", ports.factor_count),
                glsl_macro("GROUPS", "uvec3(", step.groups[0], "u, ", step.groups[1], "u, ", step.groups[2], "u)"),
                fft_prelude, step.glsl, fft_main);
}

}  // namespace scoria::detail
