// Projects each splat onto the screen and counts the tiles that it covers.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "splat.glsl"

layout(local_size_x = 128) in;

struct Splat {
  float opacity;
  vec3 colour;
  vec3 centre;
  mat3 axes;
};

layout(binding = 0) readonly buffer Camera {
  float focal_length;
  vec3 eye;
  mat3 axes;
} camera;
layout(binding = 1) readonly buffer Splats { Splat splats[]; };
layout(binding = 2) writeonly buffer Footprints { Footprint footprints[]; };
layout(binding = 3) writeonly buffer Depths { float depths[]; };
layout(binding = 4) writeonly buffer Counts { uint counts[]; };
layout(push_constant) uniform Picture { uvec2 size; };

const float near = 0.2;
const float blur = 0.3;  // A variance in square pixels, which keeps thin splats from falling between pixels.

// In pixels, with the perspective taken as linear around `at`, the centre as the camera sees it.
mat2 screen_covariance(mat3 axes, vec3 at) {
  const mat3x2 jacobian = mat3x2(vec2(1, 0), vec2(0, 1), -at.xy / at.z) * (camera.focal_length / at.z);
  const mat3x2 on_screen = jacobian * transpose(camera.axes) * axes;
  return on_screen * transpose(on_screen) + mat2(blur);
}

uvec2 clamp_to_grid(vec2 tile) { return uvec2(clamp(tile, vec2(0), vec2(tile_grid(size)))); }

void main() {
  const uint i = gl_GlobalInvocationID.x;
  if (i >= splats.length()) return;
  const Splat splat = splats[i];
  const vec3 at = (splat.centre - camera.eye) * camera.axes;
  depths[i] = at.z;
  if (at.z < near || splat.opacity <= faint) {
    counts[i] = 0;
    return;
  }

  const vec2 centre = camera.focal_length * at.xy / at.z + vec2(size) / 2;
  const mat2 covariance = screen_covariance(splat.axes, at);
  const vec2 reach = sqrt(2 * log(splat.opacity / faint) * vec2(covariance[0][0], covariance[1][1]));
  const uvec2 first = clamp_to_grid(floor((centre - reach) / tile_side));
  const uvec2 tiles = clamp_to_grid(ceil((centre + reach) / tile_side)) - first;

  const mat2 conic = inverse(covariance);
  footprints[i] = Footprint(vec3(conic[0], conic[1][1]), splat.opacity, centre, first, splat.colour, tiles.x);
  counts[i] = tiles.x * tiles.y;
}
