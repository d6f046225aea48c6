#version 460
// Fills a span from Philox. A block is the 16 bytes of one counter; the span may start and end inside a block.
#extension GL_GOOGLE_include_directive : require

#include "scoria/shaders/address.glsl"
#include "scoria/shaders/group.glsl"
#include "scoria/shaders/philox.glsl"

layout(constant_id = 2) const uint ITEMS = 4u;  // blocks a thread

// As detail::Draw.
const uint BITS = 0u;
const uint UNIFORM_FLOAT = 1u;
const uint UNIFORM_DOUBLE = 2u;
const uint NORMAL_FLOAT = 3u;
const uint ADVANCE = 4u;  // draws nothing, but adds `offset` to the 64 bits at `target`

layout(push_constant) uniform Arguments {
  Address target;
  Address device_count;
  Address device_offset;
  uvec2 seed;
  uvec2 stream;
  uvec2 offset;
  uint capacity;
  uint block_bits;  // a block has 2^block_bits elements
  uint draw;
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
  if (draw == UNIFORM_FLOAT) {
    return floatBitsToUint(
        vec4(uniform_float(bits.x), uniform_float(bits.y), uniform_float(bits.z), uniform_float(bits.w)));
  }
  if (draw == NORMAL_FLOAT) return floatBitsToUint(vec4(normal_floats(bits.xy), normal_floats(bits.zw)));
  if (draw == UNIFORM_DOUBLE) return uvec4(uniform_double(bits.xy), uniform_double(bits.zw));
  return bits;
}

// In two words, each of which may be read as a count is.
uvec2 first_position() {
  if (is_null(device_offset)) return offset;
  return add64(offset, uvec2(element_count(device_offset, ~0u), element_count(advance(device_offset, 1u, 4u), ~0u)));
}

void main() {
  if (draw == ADVANCE) {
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

  [[dont_unroll]] for (uint i = 0u; i < ITEMS; ++i) {
    const uint block = (group_index() * ITEMS + i) * THREADS + THREAD;
    if (block >= blocks) return;
    // Positions wrap around at 2^64.
    const uvec2 counter = add64(first_block, uvec2(block, 0u)) & uvec2(~0u, ~0u >> block_bits);
    const uvec4 words = shaped(philox(uvec4(counter, stream), seed));
    const Address address = advance(origin, block, 16u);
    if (is_aligned(origin, 16u) && block != 0u && block != blocks - 1u) {
      Words4(address).at[0] = words;
      continue;
    }
    const uint from = block == 0u ? skipped : 0u;
    const uint end = block == blocks - 1u ? count + skipped - (block << block_bits) : per_block;
    [[unroll]] for (uint word = 0u; word < 4u; ++word) {
      const uint element = word << block_bits >> 2u;
      if (element >= from && element < end) Words(address).at[word] = words[word];
    }
  }
}
