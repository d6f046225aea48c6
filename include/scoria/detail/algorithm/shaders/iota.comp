#version 460
// first + i * step.
// variant f64: -DFLOAT64
#extension GL_GOOGLE_include_directive : require

#include "scoria/detail/algorithm/shaders/element.glsl"
#include "scoria/shaders/group.glsl"

layout(constant_id = id_items) const uint ITEMS = 4u;
const uint TILE = THREADS * ITEMS;

layout(push_constant) uniform Arguments {
  Address target;
  Address device_count;
  Key first;
  Key stride;
  uint capacity;
};

// The product is rounded before the sum, on every device.
Key term(uint i) {
#ifdef FLOAT64
  precise double sum = packDouble2x32(first) + double(i) * packDouble2x32(stride);
  return unpackDouble2x32(sum);
#else
  if (KIND == FLOATING) {
    precise float sum = uintBitsToFloat(first.x) + float(i) * uintBitsToFloat(stride.x);
    return Key(floatBitsToUint(sum), 0u);
  }
  return advance(first, i, stride.x) + Key(0u, i * stride.y);
#endif
}

void main() {
  const uint count = element_count(device_count, capacity);
  if (group_index() >= divide_up(count, TILE)) return;
  const uint start = group_index() * TILE;
  [[unroll]] for (uint i = 0u; i < ITEMS; ++i) {
    const uint offset = i * THREADS + THREAD;
    if (offset < count - start) store_words(target, start + offset, term(start + offset));
  }
}
