#version 460
// Copies some of the words of a box between two row-major arrays.
#extension GL_GOOGLE_include_directive : require

#include "scoria/shaders/address.glsl"
#include "scoria/shaders/group.glsl"

// All in words. The sums wrap round, so a piece that starts within the box has an origin below zero.
layout(push_constant) uniform Arguments {
  Address from;
  Address to;
  uint from_origin;
  uint from_row;
  uint from_plane;
  uint to_origin;
  uint to_row;
  uint to_plane;
  uint width;
  uint rows;
  uint first;
  uint count;
};

void main() {
  const uint index = group_index() * THREADS + THREAD;
  if (group_index() >= divide_up(count, THREADS) || index >= count) return;
  const uint x = (first + index) % width;
  const uint line = (first + index) / width;
  const uint y = line % rows;
  const uint z = line / rows;
  const uint word = load_word(from, from_origin + z * from_plane + y * from_row + x);
  store_word(to, to_origin + z * to_plane + y * to_row + x, word);
}
