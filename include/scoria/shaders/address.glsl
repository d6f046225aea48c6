// Memory by device address. An address is a uvec2 (low word first), so no shader needs shaderInt64.
#ifndef SCORIA_ADDRESS_GLSL
#define SCORIA_ADDRESS_GLSL

#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require

#define Address uvec2

// Views of the memory at an address: `Words(address).at[i]`. Drivers may compute the offset of `at[i]` in 32 bits,
// so `advance` to the start of a tile and index from there.
layout(buffer_reference, std430, buffer_reference_align = 4) buffer Words { uint at[]; };
layout(buffer_reference, std430, buffer_reference_align = 8) buffer Words2 { uvec2 at[]; };
layout(buffer_reference, std430, buffer_reference_align = 16) buffer Words4 { uvec4 at[]; };

uvec2 add64(uvec2 a, uvec2 b) {
  uint carry;
  const uint low = uaddCarry(a.x, b.x, carry);
  return uvec2(low, a.y + b.y + carry);
}

// The address of element `index` of an array whose elements are `stride` bytes apart. Right beyond 4 GiB too.
Address advance(Address base, uint index, uint stride) {
  uvec2 offset;
  umulExtended(index, stride, offset.y, offset.x);
  return add64(base, offset);
}

bool is_null(Address address) { return address == Address(0); }

// `alignment` is a power of two.
bool is_aligned(Address address, uint alignment) { return (address.x & (alignment - 1u)) == 0u; }

uint load_word(Address base, uint index) { return Words(advance(base, index, 4u)).at[0]; }

void store_word(Address base, uint index, uint value) { Words(advance(base, index, 4u)).at[0] = value; }

layout(buffer_reference, std430, buffer_reference_align = 4) volatile buffer VolatileWord { uint value; };

// How many elements to process: all `capacity`, or the word at `count`, if there is one, clamped to that.
uint element_count(Address count, uint capacity) {
  // lavapipe 26 runs a short branch of one block even if no lane takes it, and does not mask its loads from uniform
  // addresses. A volatile load cannot be merged with the first, so the inner branch stays and keeps the outer one real.
  if (!is_null(count)) {
    if (Words(count).at[0] < capacity) capacity = VolatileWord(count).value;
  }
  return capacity;
}

#endif
