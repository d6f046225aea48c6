#pragma once

#include <string_view>

namespace scoria::detail {

/// Precedes the body. The macros that it does not define come from shader.hpp.
inline constexpr std::string_view fft_prelude = R"glsl(
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require

layout(push_constant) uniform Arguments {
  uvec2 source, target, factors, tables[4];
  uvec2 source_sign, target_scale[2];  // A double, or a float and a zero.
} arguments;

layout(buffer_reference, std430, buffer_reference_align = INPUT_BYTES) readonly buffer Input { INPUT_TYPE at[]; };
layout(buffer_reference, std430, buffer_reference_align = OUTPUT_BYTES) writeonly buffer Output { OUTPUT_TYPE at[]; };
layout(buffer_reference, std430, buffer_reference_align = COMPLEX_BYTES) readonly buffer Factors { Complex at[]; };

#if COMPLEX_BYTES == 16
#define number(bits) packDouble2x32(bits)
const Real root_two = 1.4142135623730950488lf;
#else
#define number(bits) uintBitsToFloat(bits.x)
const Real root_two = 1.4142135623730950488;
#endif

Complex multiply(Complex a, Complex b) { return Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }

#define ROOT_TWO Complex(root_two)
#define ROOT_HALF Complex(root_two / 2)
#define REAL_PART Complex(1, 0)

uvec2 advance(uvec2 address, uint bytes) {
  uint carry;
  const uint low = uaddCarry(address.x, bytes, carry);
  return uvec2(low, address.y + carry);
}

Complex load_factor(uint index) { return Factors(arguments.factors).at[index % FACTOR_COUNT]; }

// WALK_INPUT and WALK_OUTPUT declare where the element with a dense `index` is `at`, whether it `exists`, and its
// `weight`. The index comes in two parts: in a dense array, accesses with one `base` share one address.

Complex load_element(uint base, uint offset) {
  uint index = base + offset;
  WALK_INPUT
#if INPUT_IS_DENSE
  const Complex value = Complex(INPUT_VALUE(Input(advance(arguments.source, base * INPUT_BYTES)).at[offset]));
#else
  // Without a branch, so that a thread's loads can all be in flight at once.
  Complex value = Complex(INPUT_VALUE(Input(arguments.source).at[exists ? at : 0])) * weight;
  value.y = weight.y == 0 ? 0 : value.y;  // Also if it is not finite.
#endif
#if CONJUGATES
  return exists ? Complex(value.x, value.y * number(arguments.source_sign)) : Complex(0);
#else
  return exists ? value : Complex(0);
#endif
}

void store_element(uint base, uint offset, Complex value) {
  uint index = base + offset;
  WALK_OUTPUT
  if (!exists) return;
#if MULTIPLIES
  value = multiply(value, load_factor(at));
#endif
#if SCALES
  value *= Complex(number(arguments.target_scale[0]), number(arguments.target_scale[1]));
#endif
#if OUTPUT_IS_DENSE
  Output(advance(arguments.target, base * OUTPUT_BYTES)).at[offset] = OUTPUT_TYPE(OUTPUT_VALUE(value));
#else
  Output(arguments.target).at[at] = OUTPUT_TYPE(OUTPUT_VALUE(value * weight));
#endif
}

// A shader may take two neighbours of a real array for one complex number.
#if INPUT_IS_PAIRED
Complex load_input(uint index) { return Complex(load_element(0, 2 * index).x, load_element(0, 2 * index + 1).x); }
#else
#define load_input(index) INPUT_VALUE(load_element(0, index))
#endif

#if OUTPUT_IS_PAIRED
void store_output(uint index, Complex value) {
  store_element(0, 2 * index, value.xx);
  store_element(0, 2 * index + 1, value.yy);
}
#else
#define store_output(index, value) store_element(0, index, Complex(value))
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

}  // namespace scoria::detail
