#version 450

layout(location = 0) in vec4 tint;
layout(location = 0) out vec4 pixel;

void main() {
  float radius = 2.0 * length(gl_PointCoord - 0.5);
  pixel = vec4(tint.rgb * (1.0 - 0.5 * radius * radius), tint.a * (1.0 - smoothstep(0.7, 1.0, radius)));
}
