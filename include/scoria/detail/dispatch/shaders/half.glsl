#ifndef SCORIA_HALF_GLSL
#define SCORIA_HALF_GLSL

// The bits of the nearest half, ties to even. packHalf2x16 may round towards zero, and does with Mesa on AMD.
uint scoria_half_bits(float number) {
  const uint magnitude = floatBitsToUint(number) & 0x7FFFFFFFu;
  const uint normal = (magnitude - (112u << 23u) + 0xFFFu + (magnitude >> 13u & 1u)) >> 13u;
  const uint rounded = magnitude > 0x7F800000u   ? 0x7E00u
                       : magnitude < 113u << 23u ? uint(roundEven(abs(number) * 16777216.0))
                                                 : min(normal, 0x7C00u);
  return floatBitsToUint(number) >> 16u & 0x8000u | rounded;
}

#endif
