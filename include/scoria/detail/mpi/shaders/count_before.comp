#version 460
// For each probe, how many of the sorted keys come before it. A probe is a key's ordinal: the unsigned number by which
// it is sorted, in either order.
#extension GL_GOOGLE_include_directive : require

#include "scoria/detail/algorithm/shaders/element.glsl"
#include "scoria/shaders/group.glsl"

layout(push_constant) uniform Arguments {
  Address keys;
  Address probes;  // of 64 bits
  Address counts;
  uint key_count;
  uint probe_count;
  uint flip;  // all ones for descending order
};

void main() {
  const uint own = group_index() * THREADS + THREAD;
  if (own >= probe_count) return;
  const Key probe = Words2(advance(probes, own, 8u)).at[0];
  uint low = 0u;
  uint high = key_count;
  while (low < high) {
    const uint middle = low + (high - low) / 2u;
    if (is_less(ordered(load_bits(keys, middle, KEY_BYTES)) ^ flip, probe)) {
      low = middle + 1u;
    } else {
      high = middle;
    }
  }
  store_word(counts, own, low);
}
