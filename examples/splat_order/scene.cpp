#include "scene.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <random>

namespace splatting {

namespace {

constexpr float turn = 2 * std::numbers::pi_v<float>;
constexpr Vec3 up{0, 1, 0};

/// East, south and outward on a sphere, at `tilt` radians from its top.
std::array<Vec3, 3> sphere_axes(float around, float tilt) {
  const Vec3 level{std::sin(around), 0, std::cos(around)};
  return {Vec3{level.z, 0, -level.x}, std::cos(tilt) * level - std::sin(tilt) * up,
          std::sin(tilt) * level + std::cos(tilt) * up};
}

/// A sunlit disc that faces along the last of `axes`.
Splat disc(Vec3 centre, const std::array<Vec3, 3>& axes, float size, Vec3 colour) {
  const float light = 0.55F + 0.45F * std::max(0.0F, dot(axes[2], {-0.48F, 0.64F, 0.6F}));
  return {0.9F, light * colour, centre, {size * axes[0], size * axes[1], 0.1F * size * axes[2]}};
}

float uniform(std::mt19937& random, float low, float high) { return std::uniform_real_distribution(low, high)(random); }

void add_toadstool(std::vector<Splat>& splats, std::mt19937& random, Vec3 foot, float size) {
  for (int i = 0; i < 1000; ++i) {
    const auto axes = sphere_axes(uniform(random, 0, turn), turn / 4);
    const float rise = uniform(random, 0, 1.5F);
    const Vec3 stem = rise * up + (0.24F - 0.06F * rise) * axes[2];
    splats.push_back(disc(foot + size * stem, axes, 0.03F * size, {1, 0.95F, 0.82F}));
  }
  const auto on_cap = [&](const std::array<Vec3, 3>& axes, float radius) {
    return foot + size * (0.85F * up + radius * axes[2]);
  };
  for (int i = 0; i < 4000; ++i) {
    const float tilt = std::acos(uniform(random, 0.35F, 1));
    const auto axes = sphere_axes(uniform(random, 0, turn), tilt);
    splats.push_back(disc(on_cap(axes, 1), axes, 0.024F * size, {0.95F, 0.1F + 0.2F * axes[2].y * axes[2].y, 0.08F}));
  }
  for (int i = 0; i < 60; ++i) {
    const auto spot = static_cast<float>(i);
    const auto axes = sphere_axes(spot * turn / std::numbers::phi_v<float>, std::acos(0.995F - 0.0095F * spot));
    splats.push_back(disc(on_cap(axes, 1.025F), axes, uniform(random, 0.02F, 0.04F) * size, {1, 1, 0.95F}));
  }
}

void add_grass(std::vector<Splat>& splats, std::mt19937& random) {
  for (int i = 0; i < 6000; ++i) {
    const auto outward = sphere_axes(uniform(random, 0, turn), turn / 4)[2];
    const Vec3 root = 2.4F * std::sqrt(uniform(random, 0, 1)) * outward;
    const Vec3 green{uniform(random, 0.15F, 0.45F), uniform(random, 0.45F, 0.75F), 0.12F};
    const Vec3 blade{uniform(random, -0.03F, 0.03F), uniform(random, 0.03F, 0.08F), uniform(random, -0.03F, 0.03F)};
    splats.push_back({0.9F, green, root + 1.5F * blade, {blade, Vec3{0.006F, 0, 0}, Vec3{0, 0, 0.006F}}});
    if (i % 3 == 0) splats.push_back(disc(root, sphere_axes(0, 0), 0.08F, 0.5F * green));
  }
}

}  // namespace

std::vector<Splat> make_toadstools() {
  std::mt19937 random(1);
  std::vector<Splat> splats;
  add_toadstool(splats, random, {0, 0, 0}, 1);
  add_toadstool(splats, random, {1.35F, 0, 0.5F}, 0.55F);
  add_toadstool(splats, random, {-1.2F, 0, 0.8F}, 0.38F);
  add_grass(splats, random);
  return splats;
}

Camera orbit(float angle, float distance) {
  const auto [east, south, outward] = sphere_axes(angle, 1.3F);
  return {1.5F * height, 0.6F * up + distance * outward, {east, south, -1 * outward}};
}

}  // namespace splatting
