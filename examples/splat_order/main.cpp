// The order in which to blend splats: each frame culls the points, keeps the survivors and sorts them from back to
// front. The list is recorded once, and the number of survivors never leaves the device.

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <iostream>
#include <random>
#include <vector>

#include <scoria/glsl.hpp>
#include <scoria/scoria.hpp>

namespace {

using std::uint32_t;

constexpr const char* cull_source = R"(#version 460
layout(local_size_x = 128) in;
layout(binding = 0) readonly buffer Camera { vec4 forward; };  // a unit vector; the camera is at the origin
layout(binding = 1) readonly buffer Points { vec4 points[]; };  // centre and radius
layout(binding = 2) writeonly buffer Depths { float depths[]; };
layout(binding = 3) writeonly buffer Visible { uint visible[]; };

void main() {
  const uint i = gl_GlobalInvocationID.x;
  if (i >= points.length()) return;
  const float depth = dot(points[i].xyz, forward.xyz);
  const float off_axis = length(points[i].xyz - depth * forward.xyz);
  depths[i] = depth;
  visible[i] = uint(depth > 0.1 && off_axis < 0.6 * depth + points[i].w);
})";

struct Vec4 {
  float x, y, z, w;
};

/// A flat cloud that is longer in x, so that the number in view changes as the camera turns.
std::vector<Vec4> make_points(std::size_t count) {
  std::mt19937 random(1);
  std::normal_distribution<float> normal;
  std::vector<Vec4> points(count);
  for (Vec4& point : points) point = {20 * normal(random) + 5, 2 * normal(random), 8 * normal(random), 0.05F};
  return points;
}

struct Scene {
  Scene(const scoria::Queue& queue, const std::vector<Vec4>& host_points)
      : camera(queue.device(), 1),
        points(queue.upload(host_points)),
        depths(queue.device(), points.size()),
        visible(queue.device(), points.size()),
        sorted_depths(queue.device(), points.size()),
        order(queue.device(), points.size(), {.usage = VK_BUFFER_USAGE_INDEX_BUFFER_BIT}),
        count(queue.device(), 1) {}

  scoria::Buffer<Vec4> camera;
  scoria::Buffer<Vec4> points;
  scoria::Buffer<float> depths;
  scoria::Buffer<uint32_t> visible;
  scoria::Buffer<float> sorted_depths;
  /// What a renderer would draw: the first `count` of these indices into `points`.
  scoria::Buffer<uint32_t> order;
  scoria::Buffer<uint32_t> count;
};

scoria::CommandList record_frame(const scoria::Queue& queue, const Scene& scene) {
  const scoria::Kernel cull(queue.device(), scoria::compile_glsl(cull_source), {.name = "cull"});
  const scoria::Select<float> select(queue.device());
  const scoria::RadixSort<float, uint32_t> sort(queue.device());
  return queue.record([&](scoria::Commands& cmd) {
    cull(cmd, scoria::Threads{scene.points.size()}, scene.camera, scene.points, scene.depths, scene.visible);
    select.flagged(cmd, scene.depths, scene.visible, scene.sorted_depths, scene.count, {.positions = scene.order});
    sort(cmd, scene.sorted_depths, scene.order, {.order = scoria::Order::descending, .count = scene.count});
  });
}

/// The same selection and sort on the host, from what the kernel wrote.
std::vector<uint32_t> expected_order(const scoria::Queue& queue, const Scene& scene) {
  const std::vector<float> depths = queue.download(scene.depths);
  const std::vector<uint32_t> visible = queue.download(scene.visible);
  std::vector<uint32_t> order;
  for (uint32_t i = 0; i < visible.size(); ++i) {
    if (visible[i] != 0) order.push_back(i);
  }
  std::stable_sort(order.begin(), order.end(), [&](uint32_t a, uint32_t b) { return depths[a] > depths[b]; });
  return order;
}

}  // namespace

int main() try {
  const scoria::Device device;
  const scoria::Queue queue(device);
  const Scene scene(queue, make_points(100'000));
  const scoria::CommandList frame = record_frame(queue, scene);
  std::cout << scene.points.size() << " points on " << device.info().name << '\n';

  for (int i = 0; i < 6; ++i) {
    const float angle = 0.6F * static_cast<float>(i);
    queue.upload(std::vector{Vec4{std::cos(angle), 0, std::sin(angle), 0}}, scene.camera);
    queue.submit(frame);

    // Only the check needs anything on the host.
    const std::vector<uint32_t> order = queue.download(scene.order.subspan(0, queue.download(scene.count)[0]));
    const bool right = order == expected_order(queue, scene);
    std::cout << "frame " << i << ": " << order.size() << " in view, " << (right ? "" : "NOT ") << "back to front\n";
    if (!right) return 1;
  }
  return 0;
} catch (const scoria::Error& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
