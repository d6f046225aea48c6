#pragma once

#include <cstddef>
#include <numeric>
#include <string>
#include <vector>

#include <scoria/glsl.hpp>
#include <scoria/kernel/kernel.hpp>

namespace scoria::test {

using Floats = std::vector<float>;

inline Floats ramp(std::size_t count, float first = 0) {
  Floats values(count);
  std::iota(values.begin(), values.end(), first);
  return values;
}

inline Kernel kernel_of(const Device& device, const std::string& body) {
  return {device, compile_glsl("#version 460\n" + body)};
}

inline Kernel add_one(const Device& device) {
  return kernel_of(device, R"(
    layout(binding = 0, r32f) readonly uniform image2D source;
    layout(binding = 1, r32f) writeonly uniform image2D target;
    void main() { ivec2 at = ivec2(gl_WorkGroupID); imageStore(target, at, imageLoad(source, at) + 1.0); })");
}

/// Samples at (x, y) of each pair of floats, at the level given.
inline Kernel probe(const Device& device) {
  return kernel_of(device, R"(
    layout(binding = 0) uniform sampler2D image;
    layout(binding = 1) buffer Points { vec2 points[]; };
    layout(push_constant) uniform Push { float level; };
    void main() { points[gl_WorkGroupID.x] = textureLod(image, points[gl_WorkGroupID.x], level).ra; })");
}

}  // namespace scoria::test
