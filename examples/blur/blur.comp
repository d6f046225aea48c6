#version 460
// One direction of a Gaussian blur. A linear sampler weighs two neighbouring texels in one read.

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0) uniform sampler2D source;
layout(binding = 1, rgba8) writeonly uniform image2D target;
layout(push_constant) uniform Parameters {
  vec2 direction;
  float sigma;
};

float gauss(float distance) { return exp(-0.5 * distance * distance / (sigma * sigma)); }

void main() {
  const ivec2 texel = ivec2(gl_GlobalInvocationID.xy);
  if (any(greaterThanEqual(texel, imageSize(target)))) return;

  const vec2 centre = vec2(texel) + 0.5;
  vec4 sum = textureLod(source, centre, 0.0);
  float total = 1.0;
  for (float near = 1.0; near <= 3.0 * sigma; near += 2.0) {
    const float weight = gauss(near) + gauss(near + 1.0);
    const vec2 offset = direction * (near + gauss(near + 1.0) / weight);
    sum += weight * (textureLod(source, centre + offset, 0.0) + textureLod(source, centre - offset, 0.0));
    total += 2.0 * weight;
  }
  imageStore(target, texel, sum / total);
}
