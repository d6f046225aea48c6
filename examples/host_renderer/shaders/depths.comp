// Writes each particle's distance as its sort key, and its index as its value.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "view.glsl"

layout(local_size_x = 128) in;

struct Particle {
  vec3 position;
  uint colour;
};

layout(binding = 0) readonly buffer Particles { Particle particles[]; };
layout(binding = 1) writeonly buffer Depths { float depths[]; };
layout(binding = 2) writeonly buffer Order { uint order[]; };
layout(push_constant) uniform Camera { float angle; };

void main() {
  uint i = gl_GlobalInvocationID.x;
  if (i >= particles.length()) return;
  depths[i] = to_view(particles[i].position, angle).z;
  order[i] = i;
}
