#version 460
#extension GL_GOOGLE_include_directive : require
#include "scoria/shaders/address.glsl"

// target = 3 target + source, by address: no two runs commute, so a wrong order shows.
layout(local_size_x = 64) in;
layout(push_constant) uniform Arguments {
  Address source;
  Address target;
  uint count;
};

void main() {
  const uint i = gl_GlobalInvocationID.x;
  if (i < count) store_word(target, i, 3 * load_word(target, i) + load_word(source, i));
}
