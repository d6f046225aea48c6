// Each pixel blends the splats of its tile from front to back, until nothing more shows through.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "splat.glsl"

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) readonly buffer Footprints { Footprint footprints[]; };
layout(binding = 1) readonly buffer Order { uint order[]; };
layout(binding = 2) readonly buffer Starts { uint starts[]; };
layout(binding = 3) writeonly buffer Pixels { uint pixels[]; };
layout(push_constant) uniform Picture {
  vec4 sky;
  uvec2 size;
};

float alpha_at(Footprint footprint, vec2 point) {
  const vec2 d = point - footprint.centre;
  const float distance_squared = dot(footprint.conic, vec3(d.x * d.x, 2 * d.x * d.y, d.y * d.y));
  return max(footprint.opacity * exp(-distance_squared / 2) - faint, 0);
}

void main() {
  const uvec2 pixel = gl_GlobalInvocationID.xy;
  if (any(greaterThanEqual(pixel, size))) return;
  const uint tile = tile_index(pixel / tile_side, size);
  const uint end = starts[tile + 1];
  vec3 colour = vec3(0);
  float transmittance = 1;
  for (uint slot = starts[tile]; slot < end && transmittance > faint / 2; ++slot) {
    const Footprint footprint = footprints[order[slot]];
    const float alpha = alpha_at(footprint, vec2(pixel) + 0.5);
    colour += transmittance * alpha * footprint.colour;
    transmittance *= 1 - alpha;
  }
  pixels[pixel.y * size.x + pixel.x] = packUnorm4x8(vec4(colour + transmittance * sky.rgb, 1));
}
