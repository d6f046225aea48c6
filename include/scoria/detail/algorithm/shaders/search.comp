#version 460
// A search in a sorted span for each value: down the index, if there is one, and then by halves.
#extension GL_GOOGLE_include_directive : require

#include "scoria/detail/algorithm/shaders/search_index.glsl"

bool is_passed(Key key, Key wanted) { return mix(is_less(key, wanted), upper != 0u, key == wanted); }

// How many runs of FAN keys are passed whole.
uint walk_index(Key wanted, uint keys) {
  Address nodes = index;
  uint passed = 0u;
  for (uint level = levels; level != 0u; --level) {
    Words4 node = Words4(advance(nodes, passed, FAN * KEY_BYTES));
    passed *= FAN;
    [[unroll]] for (uint i = 0u; i < FAN * KEY_BYTES / 16u; ++i) {
      const uvec4 packet = node.at[i];
      [[unroll]] for (uint j = 0u; j < 16u / KEY_BYTES; ++j) {
        passed += is_passed(unpack(packet, j, KEY_BYTES), wanted) ? 1u : 0u;
      }
    }
    passed = min(passed, keys >> (level * FAN_BITS));
    nodes = advance(nodes, search_level_entries(sorted_capacity, level), KEY_BYTES);
  }
  return passed;
}

uint bound(Key wanted) {
  const uint keys = element_count(device_sorted_count, sorted_capacity);
  uint low = walk_index(wanted, keys) * FAN;
  uint high = levels == 0u ? keys : low + min(keys - low, FAN - 1u);
  while (low < high) {
    const uint middle = low + (high - low) / 2u;
    if (is_passed(load_ordered(sorted, middle, false), wanted)) {
      low = middle + 1u;
    } else {
      high = middle;
    }
  }
  return low;
}

void main() {
  const uint count = element_count(device_count, capacity);
  const uint i = group_index() * THREADS + THREAD;
  if (group_index() >= divide_up(count, THREADS) || i >= count) return;
  store_word(positions, i, bound(load_ordered(values, i, false)));
}
