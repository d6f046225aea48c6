#pragma once

#include <array>
#include <cstdint>
#include <vector>

namespace splatting {

/// Aligned like GLSL's `vec3`. A float that follows one in GLSL fills its gap, so the structs put theirs first.
struct alignas(16) Vec3 {
  float x, y, z;
};

inline Vec3 operator+(Vec3 a, Vec3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Vec3 operator-(Vec3 a, Vec3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Vec3 operator*(float scale, Vec3 a) { return {scale * a.x, scale * a.y, scale * a.z}; }
inline float dot(Vec3 a, Vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

/// A 3D Gaussian.
struct Splat {
  float opacity;
  Vec3 colour;
  Vec3 centre;
  std::array<Vec3, 3> axes;  ///< Each is one standard deviation long.
};

struct Camera {
  float focal_length;  ///< In pixels.
  Vec3 eye;
  std::array<Vec3, 3> axes;  ///< Right, down and forward.
};

using Pixel = std::array<std::uint8_t, 4>;

inline constexpr std::uint32_t width = 480;
inline constexpr std::uint32_t height = 270;
inline constexpr Vec3 sky{0.62F, 0.78F, 0.92F};

/// Three toadstools on a patch of grass, the same each time. Up is y.
std::vector<Splat> make_toadstools();

/// Looks at the toadstools from a little above, `angle` radians round them.
Camera orbit(float angle, float distance);

}  // namespace splatting
