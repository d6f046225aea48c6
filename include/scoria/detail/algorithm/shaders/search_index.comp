#version 460
// Builds all levels of a search's index, a thread for each entry.
#extension GL_GOOGLE_include_directive : require

#include "scoria/detail/algorithm/shaders/search_index.glsl"

void main() {
  const uint keys = element_count(device_sorted_count, sorted_capacity);
  const uint slot = group_index() * THREADS + THREAD;
  uint entry = slot;
  uint level = levels;
  for (; level > 1u && entry >= search_level_entries(sorted_capacity, level); --level) {
    entry -= search_level_entries(sorted_capacity, level);
  }
  if (entry >= search_level_entries(keys, level)) return;
  Key key = all_ones();
  if (entry < keys >> (level * FAN_BITS)) key = load_ordered(sorted, ((entry + 1u) << (level * FAN_BITS)) - 1u, false);
  store_words(index, slot, key);
}
