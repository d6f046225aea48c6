#version 460
// Zeroes a little scratch. With its barrier this takes half the time of a fill.
#extension GL_GOOGLE_include_directive : require

#include "scoria/shaders/address.glsl"
#include "scoria/shaders/group.glsl"

layout(push_constant) uniform Arguments {
  Address target;
  uint count;  // of 16 bytes
};

void main() {
  const uint index = group_index() * THREADS + THREAD;
  if (index < count) Words4(advance(target, index, 16u)).at[0] = uvec4(0u);
}
