// The push constants of every pass, the buffers that they point to, and complex arithmetic.

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require

layout(push_constant) uniform Arguments {
  uvec2 source, target, factors, tables[4];
  uvec2 source_sign, target_scale[2];  // A double, or a float and a zero.
#if IS_COUNTED
  uint batch, first_array;  // Of this piece.
  uint words[CALLBACK_WORDS];
#endif
} arguments;

layout(buffer_reference, std430, buffer_reference_align = INPUT_BYTES) readonly buffer Input { INPUT_TYPE at[]; };
layout(buffer_reference, std430, buffer_reference_align = OUTPUT_BYTES) writeonly buffer Output { OUTPUT_TYPE at[]; };
layout(buffer_reference, std430, buffer_reference_align = COMPLEX_BYTES) readonly buffer Factors { Complex at[]; };

#if COMPLEX_BYTES == 16
#define number(bits) packDouble2x32(bits)
#define HIDDEN_ZERO arguments.source_sign.x
const Real root_two = 1.4142135623730950488lf;
#else
#define number(bits) uintBitsToFloat(bits.x)
#define HIDDEN_ZERO arguments.source_sign.y
const Real root_two = 1.4142135623730950488;
#endif

Complex multiply(Complex a, Complex b) { return Complex(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x); }
Complex conjugate(Complex a) { return Complex(a.x, -a.y); }
Complex times_minus_i(Complex a) { return Complex(a.y, -a.x); }

uvec2 advance(uvec2 address, uint bytes) {
  uint carry;
  const uint low = uaddCarry(address.x, bytes, carry);
  return uvec2(low, address.y + carry);
}

#if CORRELATES
#define AS_FACTOR(value) conjugate(value)
#else
#define AS_FACTOR(value) (value)
#endif
Complex load_factor(uint index) { return AS_FACTOR(Factors(arguments.factors).at[index % FACTOR_COUNT]); }
