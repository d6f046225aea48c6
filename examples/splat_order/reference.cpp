#include "reference.hpp"

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>

namespace splatting {

namespace {

constexpr std::size_t row_step = 7;

// As in the shaders.
constexpr float near_plane = 0.2F;
constexpr float blur = 0.3F;
constexpr float faint = 1.0F / 255;

Vec3 seen_by(const Camera& camera, Vec3 v) {
  return {dot(v, camera.axes[0]), dot(v, camera.axes[1]), dot(v, camera.axes[2])};
}

std::size_t clamp_to(float position, float size) { return static_cast<std::size_t>(std::clamp(position, 0.0F, size)); }

/// Paints a splat over the sampled rows. `at` is its centre as the camera sees it.
void paint(std::vector<Vec3>& picture, const Splat& splat, const Camera& camera, Vec3 at) {
  const float scale = camera.focal_length / at.z;
  float xx = blur, xy = 0, yy = blur;
  for (const Vec3 axis : splat.axes) {
    const Vec3 seen = seen_by(camera, axis);
    const Vec3 flat = scale * (seen - seen.z / at.z * at);
    xx += flat.x * flat.x;
    xy += flat.x * flat.y;
    yy += flat.y * flat.y;
  }
  const float centre_x = scale * at.x + width / 2.0F, reach_x = 3.5F * std::sqrt(xx) + 1;
  const float centre_y = scale * at.y + height / 2.0F, reach_y = 3.5F * std::sqrt(yy) + 1;
  const std::size_t left = clamp_to(centre_x - reach_x, width), right = clamp_to(centre_x + reach_x, width);
  const std::size_t top = clamp_to(centre_y - reach_y, height), bottom = clamp_to(centre_y + reach_y, height);
  for (std::size_t y = (top + row_step - 1) / row_step * row_step; y < bottom; y += row_step) {
    for (std::size_t x = left; x < right; ++x) {
      const float dx = static_cast<float>(x) + 0.5F - centre_x, dy = static_cast<float>(y) + 0.5F - centre_y;
      const float distance_squared = (yy * dx * dx - 2 * xy * dx * dy + xx * dy * dy) / (xx * yy - xy * xy);
      const float alpha = splat.opacity * std::exp(-distance_squared / 2) - faint;
      Vec3& colour = picture[y * width + x];
      if (alpha > 0) colour = colour + alpha * (splat.colour - colour);
    }
  }
}

bool same_colour(Vec3 colour, Pixel pixel) {
  const auto close = [](float value, float byte) { return std::abs(255 * value - byte) < 1.5F; };
  return close(colour.x, pixel[0]) && close(colour.y, pixel[1]) && close(colour.z, pixel[2]) && pixel[3] == 255;
}

}  // namespace

bool matches_reference(const std::vector<Splat>& splats, const Camera& camera, const std::vector<float>& depths,
                       const std::vector<Pixel>& pixels) {
  // The order goes by the device's depths, because a last bit of difference could swap two splats.
  std::vector<std::size_t> order(splats.size());
  std::iota(order.begin(), order.end(), 0);
  std::stable_sort(order.begin(), order.end(), [&](std::size_t a, std::size_t b) { return depths[a] < depths[b]; });
  std::reverse(order.begin(), order.end());

  std::vector<Vec3> picture(pixels.size(), sky);
  for (const std::size_t i : order) {
    const Vec3 at = seen_by(camera, splats[i].centre - camera.eye);
    if (std::abs(at.z - depths[i]) > 1e-4F) return false;
    if (depths[i] >= near_plane) paint(picture, splats[i], camera, at);
  }
  for (std::size_t i = 0; i < pixels.size(); ++i) {
    if (i / width % row_step == 0 && !same_colour(picture[i], pixels[i])) return false;
  }
  return true;
}

}  // namespace splatting
