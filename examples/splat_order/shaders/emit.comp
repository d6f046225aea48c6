// Writes a key and the splat's index for each tile that a splat covers. Those that do not fit are dropped.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "splat.glsl"

layout(local_size_x = 128) in;

layout(binding = 0) readonly buffer Footprints { Footprint footprints[]; };
layout(binding = 1) readonly buffer Depths { float depths[]; };
layout(binding = 2) readonly buffer Ends { uint ends[]; };
layout(binding = 3) writeonly buffer Keys { uvec2 keys[]; };  // The low and high half: no 64-bit feature is needed.
layout(binding = 4) writeonly buffer Order { uint order[]; };
layout(push_constant) uniform Picture { uvec2 size; };

void main() {
  const uint i = gl_GlobalInvocationID.x;
  if (i >= ends.length()) return;
  const uint begin = i == 0 ? 0 : ends[i - 1];
  const uint end = min(ends[i], keys.length());
  const Footprint footprint = footprints[i];
  const uint depth = floatBitsToUint(depths[i]);  // Positive floats order as their bits do.
  for (uint slot = begin; slot < end; ++slot) {
    const uint n = slot - begin;
    const uvec2 tile = footprint.first_tile + uvec2(n % footprint.tiles_across, n / footprint.tiles_across);
    keys[slot] = uvec2(depth, tile_index(tile, size));
    order[slot] = i;
  }
}
