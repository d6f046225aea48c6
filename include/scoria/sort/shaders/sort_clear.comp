#version 460
// Zeroes a few words. A fill command would make the device switch to transfers and back.
#extension GL_GOOGLE_include_directive : require

#include "scoria/sort/shaders/constants.glsl"

layout(push_constant) uniform Arguments {
  Address words;
  uint count;
};

void main() {
  if (gl_GlobalInvocationID.x < count) Words(words).at[gl_GlobalInvocationID.x] = 0;
}
