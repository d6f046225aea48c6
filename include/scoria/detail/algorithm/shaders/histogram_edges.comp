#version 460
// Clears a histogram's counts and, for even bins, writes the table of their edges: those of NumPy's linspace, each as
// the least key of its bin, and the last as the greatest key of the last bin.
#extension GL_GOOGLE_include_directive : require

#include "scoria/detail/algorithm/shaders/element.glsl"
#include "scoria/detail/algorithm/shaders/soft_double.glsl"
#include "scoria/shaders/group.glsl"

layout(push_constant) uniform Arguments {
  Address counts;
  Address table;  // may be null
  uvec2 low;      // three doubles
  uvec2 high;
  uvec2 width;
  uint bins;
  uint counters;  // the bins of all rows
};

// An edge beyond the type's range becomes its end.
Key integer_key(Real edge, bool upwards) {
  const uvec2 zero = ordered(Key(0u));
  const uvec2 reach = edge.negative ? zero : all_ones() ^ zero;
  uvec2 magnitude = to_magnitude(edge, upwards);
  if (is_less(reach, magnitude, 8u)) magnitude = reach;
  return add64(zero, edge.negative ? negated(magnitude) : magnitude);
}

Key edge_key(uint i) {
  const Real edge = i == bins ? from_double(high) : sum(times(from_double(width), i), from_double(low));
  return KIND == FLOATING ? ordered(to_float(edge, KEY_BYTES)) : integer_key(edge, i != bins);
}

void main() {
  if (group_index() > counters / THREADS) return;
  const uint i = group_index() * THREADS + THREAD;
  if (i < counters) store_word(counts, i, 0u);
  if (i <= bins && !is_null(table)) store_words(table, i, edge_key(i));
}
