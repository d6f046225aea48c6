#version 460
// Fills a span from Philox. A block is the 16 bytes of one counter; the span may start and end inside a block.
#extension GL_GOOGLE_include_directive : require

#include "scoria/detail/algorithm/shaders/constants.glsl"
#include "scoria/shaders/address.glsl"
#include "scoria/shaders/group.glsl"
#include "scoria/shaders/philox.glsl"

layout(constant_id = id_items) const uint ITEMS = 4u;  // blocks a thread

layout(constant_id = id_own) const uint DRAW = draw_bits;
const uint TILE = THREADS * ITEMS;

layout(push_constant) uniform Arguments {
  Address target;
  Address device_count;
  Address device_offset;
  uvec2 seed;
  uvec2 stream;
  uvec2 offset;
  uint capacity;
  uint block_bits;  // a block has 2^block_bits elements
};

// The bits of the double (bits >> 11) / 2^53, so that no device needs shaderFloat64.
uvec2 uniform_double(uvec2 bits) {
  bits.x &= ~0x7FFu;
  if (bits == uvec2(0u)) return bits;
  const uint zeros = bits.y != 0u ? 31u - findMSB(bits.y) : 63u - findMSB(bits.x);
  if (zeros >= 32u) bits = uvec2(0u, bits.x);
  bits = uvec2(bits.x << zeros % 32u, bits.y << zeros % 32u | bits.x >> 1u >> (31u - zeros % 32u));
  // The leading one adds 1 to the exponent.
  return uvec2(bits.x >> 11u | bits.y << 21u, (bits.y >> 11u) + ((1021u - zeros) << 20u));
}

uvec4 shaped(uvec4 bits) {
  if (DRAW == draw_uniform_float) {
    return floatBitsToUint(
        vec4(uniform_float(bits.x), uniform_float(bits.y), uniform_float(bits.z), uniform_float(bits.w)));
  }
  if (DRAW == draw_normal_float) return floatBitsToUint(vec4(normal_floats(bits.xy), normal_floats(bits.zw)));
  if (DRAW == draw_uniform_double) return uvec4(uniform_double(bits.xy), uniform_double(bits.zw));
  return bits;
}

// In two words, each of which may be read as a count is.
uvec2 first_position() {
  if (is_null(device_offset)) return offset;
  return add64(offset, uvec2(element_count(device_offset, ~0u), element_count(advance(device_offset, 1u, 4u), ~0u)));
}

// Positions wrap around at 2^64.
uvec4 draw_block(uvec2 first_block, uint block) {
  const uvec2 counter = add64(first_block, uvec2(block, 0u)) & uvec2(~0u, ~0u >> block_bits);
  return shaped(philox(uvec4(counter, stream), seed));
}

// The elements of a block from `from` up to `end`, at any alignment.
void store_elements(Address address, uvec4 words, uint from, uint end) {
  [[unroll]] for (uint word = 0u; word < 4u; ++word) {
    const uint element = word << block_bits >> 2u;
    if (element >= from && element < end) Words(address).at[word] = words[word];
  }
}

void main() {
  if (DRAW == draw_advance) {
    if (THREAD == 0u) Words2(target).at[0] = add64(Words2(target).at[0], offset);
    return;
  }
  const uint count = element_count(device_count, capacity);
  const uint per_block = 1u << block_bits;
  const uvec2 position = first_position();
  const uvec2 first_block =
      uvec2(position.x >> block_bits | position.y << (32u - block_bits), position.y >> block_bits);
  const uint skipped = position.x & (per_block - 1u);
  const uint blocks = (count >> block_bits) + (((count & (per_block - 1u)) + skipped + per_block - 1u) >> block_bits);
  // Where the first block would start.
  const Address origin = skipped == 0u ? target : add64(target, uvec2(-(skipped * 16u >> block_bits), ~0u));
  const uint first = group_index() * TILE;

  if (is_aligned(origin, 16u) && first != 0u && first + TILE < blocks) {
    Words4 own = Words4(advance(origin, first + THREAD, 16u));
    [[dont_unroll]] for (uint i = 0u; i < TILE; i += THREADS) own.at[i] = draw_block(first_block, first + THREAD + i);
    return;
  }
  for (uint block = first + THREAD; block < min(first + TILE, blocks); block += THREADS) {
    store_elements(advance(origin, block, 16u), draw_block(first_block, block), block == 0u ? skipped : 0u,
                   block == blocks - 1u ? count + skipped - (block << block_bits) : per_block);
  }
}
