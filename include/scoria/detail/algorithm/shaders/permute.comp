#version 460
// Gather and scatter. An element moves in the widest pieces that its size and both addresses allow, and neighbouring
// threads move neighbouring pieces.
// variant narrow: -DNARROW_STORES
#extension GL_GOOGLE_include_directive : require
#ifdef NARROW_STORES
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require
#endif

#include "scoria/detail/algorithm/shaders/constants.glsl"
#include "scoria/detail/dispatch/shaders/units.glsl"
#include "scoria/shaders/group.glsl"

layout(constant_id = id_items) const uint ITEMS = 4u;  // pieces that a thread loads before it stores any
layout(constant_id = id_element_bytes) const uint ELEMENT_BYTES = 4u;

layout(push_constant) uniform Arguments {
  Address source;
  Address indices;
  Address target;
  Address device_count;
  uint capacity;  // of indices
  uint bound;     // the length of the span that they point into
  uint tile;      // elements a workgroup
  uint piece_bytes;
  uint scatters;
};

#ifdef NARROW_STORES
layout(buffer_reference, std430, buffer_reference_align = 1) buffer Byte { uint8_t value; };
layout(buffer_reference, std430, buffer_reference_align = 2) buffer Short { uint16_t value; };
#endif

uvec4 load_piece(Address address, uint bytes) {
  if (bytes == 16u) return Words4(address).at[0];
  if (bytes == 8u) return Words2(address).at[0].xyxy;
  if (bytes == 4u) return uvec4(Words(address).at[0]);
  return uvec4(Words(Address(address.x & ~3u, address.y)).at[0] >> address.x % 4u * 8u);
}

void store_piece(Address address, uint bytes, uvec4 piece) {
  if (bytes == 16u) {
    Words4(address).at[0] = piece;
  } else if (bytes == 8u) {
    Words2(address).at[0] = piece.xy;
  } else if (bytes == 4u) {
    Words(address).at[0] = piece.x;
#ifdef NARROW_STORES
  } else if (bytes == 2u) {
    Short(address).value = uint16_t(piece.x);
  } else {
    Byte(address).value = uint8_t(piece.x);
#else
  } else {
    store_part_of_word(address, bytes, piece.x);
#endif
  }
}

Address piece_address(Address base, uint element, uint offset) {
  return add64(advance(base, element, ELEMENT_BYTES), uvec2(offset, 0u));
}

// Loads have no conditions, so that they overlap: past the end and for a bad index they repeat one that is safe.
void move_elements(uint first, uint length, uint bytes) {
  const uint pieces = max(ELEMENT_BYTES / bytes, 1u);
  const uint total = length * pieces;
  for (uint start = THREAD; start < total; start += ITEMS * THREADS) {
    uint pointed[ITEMS];
    uvec4 loaded[ITEMS];
    [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
      pointed[i] = load_word(indices, first + min(start + i * THREADS, total - 1u) / pieces);
    }
    [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
      const uint piece = min(start + i * THREADS, total - 1u);
      const uint from = scatters != 0u ? first + piece / pieces : min(pointed[i], bound - 1u);
      loaded[i] = load_piece(piece_address(source, from, piece % pieces * bytes), bytes);
    }
    [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
      const uint piece = start + i * THREADS;
      if (piece >= total || pointed[i] >= bound) continue;
      const uint to = scatters != 0u ? pointed[i] : first + piece / pieces;
      store_piece(piece_address(target, to, piece % pieces * bytes), bytes, loaded[i]);
    }
  }
}

void main() {
  const uint count = element_count(device_count, capacity);
  if (group_index() >= divide_up(count, tile)) return;
  const uint first = group_index() * tile;
  const uint length = min(tile, count - first);
  [[unroll]] for (uint log_bytes = 0u; log_bytes <= 4u; ++log_bytes) {
    const uint bytes = 1u << log_bytes;
    if (ELEMENT_BYTES % bytes == 0u && piece_bytes == bytes) move_elements(first, length, bytes);
  }
}
