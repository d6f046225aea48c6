#version 460
// A binary search in a sorted span for each value.
// variant wide: -DVALUE_BITS=64
#extension GL_GOOGLE_include_directive : require

#include "scoria/shaders/group.glsl"
#include "scoria/detail/algorithm/shaders/value.glsl"

layout(push_constant) uniform Arguments {
  Address sorted;
  Address values;
  Address positions;
  Address device_sorted_count;
  Address device_count;
  uint sorted_capacity;
  uint capacity;
  uint upper;  // 1 to pass equal keys too
};

uint bound(Value wanted) {
  uint low = 0u;
  uint high = element_count(device_sorted_count, sorted_capacity);
  while (low < high) {
    const uint middle = low + (high - low) / 2u;
    const Value key = ordered(load_value(sorted, middle));
    if (key == wanted ? upper != 0u : less(key, wanted)) {
      low = middle + 1u;
    } else {
      high = middle;
    }
  }
  return low;
}

void main() {
  const uint count = element_count(device_count, capacity);
  const uint index = group_index() * THREADS + THREAD;
  if (group_index() >= divide_up(count, THREADS) || index >= count) return;
  store_word(positions, index, bound(ordered(load_value(values, index))));
}
