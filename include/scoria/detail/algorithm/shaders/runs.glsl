// Where runs of equal keys start. Keys have 1 to 8 bytes and are equal as in the sort.
#ifndef SCORIA_RUNS_GLSL
#define SCORIA_RUNS_GLSL

#extension GL_EXT_control_flow_attributes : require

#include "scoria/detail/algorithm/shaders/constants.glsl"
#include "scoria/detail/dispatch/shaders/units.glsl"
#include "scoria/shaders/order.glsl"

layout(constant_id = id_key_bytes) const uint KEY_BYTES = 4u;
layout(constant_id = id_key_kind) const uint KEY_KIND = UNSIGNED;

uvec4 load_key(Address keys, uint index) { return load_unit(advance(keys, index, KEY_BYTES), KEY_BYTES); }

// The same bits for equal keys.
uvec2 comparable(uvec2 key) {
  if (KEY_KIND != FLOATING) return key;
  const uint top = KEY_BYTES == 8u ? key.y : key.x;
  const uint magnitude = top & FLOAT_MAGNITUDE(KEY_BYTES) | (KEY_BYTES == 8u ? min(key.x, 1u) : 0u);
  return magnitude == 0u ? uvec2(0u) : magnitude > FLOAT_INFINITY(KEY_BYTES) ? uvec2(~0u) : key;
}

uvec2 key_before(Address keys, uint index) { return comparable(load_key(keys, max(index, 1u) - 1u).xy); }

// A bit for each of the `n` keys from `index` on that starts a run. None past `last` is read.
uint run_heads(Address keys, uint index, uint last, uint n) {
  uvec2 previous = key_before(keys, index);
  uint heads = index == 0u ? 1u : 0u;
  [[unroll]] for (uint j = 0u; j < n; ++j) {
    const uvec2 key = comparable(load_key(keys, index + min(j, last - index)).xy);
    heads |= key != previous ? 1u << j : 0u;
    previous = key;
  }
  return heads;
}

bool has_key_quads(Address keys) { return KEY_BYTES == 4u && is_aligned(keys, 16u); }

// The same for four keys of 4 bytes, and the one before them.
uint heads_of_quad(uint before, uvec4 quad) {
  uvec2 previous = comparable(uvec2(before, 0u));
  uint heads = 0u;
  [[unroll]] for (uint j = 0u; j < 4u; ++j) {
    const uvec2 key = comparable(uvec2(quad[j], 0u));
    heads |= key != previous ? 1u << j : 0u;
    previous = key;
  }
  return heads;
}

// The same from a multiple of 4 on, if `has_key_quads`.
uint quad_heads(Address keys, uint index) {
  const uint heads = heads_of_quad(load_key(keys, max(index, 1u) - 1u).x, Words4(advance(keys, index, 4u)).at[0]);
  return heads | (index == 0u ? 1u : 0u);
}

#endif
