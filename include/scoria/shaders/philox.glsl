// The counter-based generator Philox4x32-10 (Salmon, Moraes, Dror and Shaw, 2011), as scoria::Random uses it.
#ifndef SCORIA_PHILOX_GLSL
#define SCORIA_PHILOX_GLSL

#extension GL_EXT_control_flow_attributes : require

// Four random words that depend only on the arguments.
uvec4 philox(uvec4 counter, uvec2 key) {
  [[unroll]] for (uint i = 0u; i < 10u; ++i) {
    uvec2 high;
    uvec2 low;
    umulExtended(counter.xz, uvec2(0xD2511F53u, 0xCD9E8D57u), high, low);
    counter = uvec4(high.y ^ counter.y ^ key.x, low.y, high.x ^ counter.w ^ key.y, low.x);
    key += uvec2(0x9E3779B9u, 0xBB67AE85u);
  }
  return counter;
}

// One of the 2^24 multiples of 2^-24 in [0, 1).
float uniform_float(uint bits) { return float(bits >> 8u) * (1.0 / 16777216.0); }

// Two independent standard normal numbers, by the Box-Muller transform.
vec2 normal_floats(uvec2 bits) {
  const float above_zero = (float(bits.x) + 0.5) * (1.0 / 4294967296.0);
  // Vulkan lets the logarithm of a number near 1 have the wrong sign, and bounds sin and cos only from -pi to pi.
  const float radius = sqrt(max(-2.0 * log(above_zero), 0.0));
  const float angle = float(int(bits.y)) * (3.14159265 / 2147483648.0);
  return radius * vec2(cos(angle), sin(angle));
}

#endif
