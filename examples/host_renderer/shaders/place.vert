#version 450
#extension GL_GOOGLE_include_directive : require
#include "view.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec4 colour;
layout(location = 0) out vec4 tint;
layout(push_constant) uniform Camera { float angle; };

void main() {
  vec3 seen = to_view(position, angle);
  gl_Position = vec4(2.1 * seen.x, -2.1 * seen.y, 0.5 * seen.z, seen.z);
  gl_PointSize = 44.0 / seen.z;
  tint = vec4(colour.rgb * clamp(2.0 - 0.3 * seen.z, 0.0, 1.0), colour.a);
}
