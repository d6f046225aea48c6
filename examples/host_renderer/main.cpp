// A renderer that owns its device and command buffers has Scoria sort its transparent particles from far to near, in
// each frame, with two frames in flight. All that concerns Scoria is in this file.

#include <array>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <exception>
#include <random>
#include <span>
#include <string>
#include <vector>

#include <scoria/scoria.hpp>

#include "generated/depths.hpp"
#include "png.hpp"
#include "renderer.hpp"

namespace {

constexpr std::uint32_t particle_count = 30'000;
constexpr std::uint32_t frame_count = 6;
constexpr VkBufferUsageFlags for_scoria = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT |
                                          VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_TRANSFER_SRC_BIT |
                                          VK_BUFFER_USAGE_TRANSFER_DST_BIT;

/// Three interlocked rings: no order of drawing ring after ring would look right.
void make_rings(std::span<Particle> particles) {
  constexpr std::array<std::uint32_t, 3> colours{0x604060FF, 0x6070E060, 0x60FFA040};
  std::mt19937 random(1);
  std::uniform_real_distribution<float> turn(0, 6.2831853F);
  std::normal_distribution<float> scatter(0, 0.045F);
  for (std::size_t i = 0; i < particles.size(); ++i) {
    const std::size_t ring = i * colours.size() / particles.size();
    const float along = turn(random);
    std::array<float, 3> at{scatter(random), scatter(random), scatter(random)};
    at[ring] += 1.4F * std::cos(along);
    at[(ring + 1) % 3] += 0.75F * std::sin(along);
    particles[i] = {at[0], at[1], at[2], colours[ring]};
  }
}

/// Creates the host's device with its own features and Scoria's, and shows it to Scoria.
scoria::Device share_device(Host& host) {
  const scoria::Requirements needs =
      scoria::requirements({.instance = host.instance, .api_version = Host::api_version}, host.gpu);
  VkPhysicalDeviceFeatures2 own{};
  own.sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2;
  own.features.largePoints = VK_TRUE;
  const scoria::FeatureChain features(needs.features, &own);
  host.create_device(features.head(), needs.extension_names());
  return scoria::Device::wrap({.instance = host.instance,
                               .physical_device = host.gpu,
                               .device = host.device,
                               .queue = {.queue = host.queue, .family = host.family},
                               .features = needs.features,
                               .extensions = needs.extensions,
                               .api_version = Host::api_version});
}

/// One frame in flight.
struct Frame {
  Frame(Host& host, Renderer& renderer, const scoria::Device& device)
      : target(renderer.create_target()),
        indices(
            host.create_buffer(sizeof(std::uint32_t) * particle_count, for_scoria | VK_BUFFER_USAGE_INDEX_BUFFER_BIT)),
        order(scoria::Buffer<std::uint32_t>::wrap(device, indices.handle, particle_count)),
        depths(device, particle_count, {.name = "depths"}) {}

  Target target;
  MappedBuffer indices;                 ///< The host's index buffer,
  scoria::Buffer<std::uint32_t> order;  ///< and Scoria's view of it.
  scoria::Buffer<float> depths;
  scoria::Retained held;
};

class DepthSort {
 public:
  DepthSort(const scoria::Device& device, VkBuffer particles)
      : device_(device),
        particles_(scoria::Buffer<Particle>::wrap(device, particles, particle_count)),
        measure_(device, spirv::depths, {.name = "depths"}),
        sort_(device) {}

  /// Records into the frame's open command buffer. The frame's last run has finished, so what that held can go.
  void record(Frame& frame, float angle) const {
    scoria::Commands cmd = scoria::Commands::wrap(device_, frame.target.commands);
    measure_(cmd, scoria::Threads{particle_count}, particles_, frame.depths, frame.order, angle);
    sort_(cmd, frame.depths, frame.order, {.order = scoria::Order::descending});
    frame.held = cmd.finish({.stages = VK_PIPELINE_STAGE_VERTEX_INPUT_BIT, .access = VK_ACCESS_INDEX_READ_BIT});
  }

 private:
  scoria::Device device_;
  scoria::Buffer<Particle> particles_;
  scoria::Kernel measure_;
  scoria::RadixSort<float, std::uint32_t> sort_;
};

/// Whether the frame drew each particle once and from far to near, by the CPU's own arithmetic.
bool drew_far_to_near(const Frame& frame, std::span<const Particle> particles, float angle) {
  const std::span order(static_cast<const std::uint32_t*>(frame.indices.data), particle_count);
  std::vector<bool> drawn(particle_count);
  float previous = INFINITY;
  for (const std::uint32_t index : order) {
    if (index >= particle_count || drawn[index]) return false;
    drawn[index] = true;
    const Particle& p = particles[index];
    const float depth = std::cos(0.5F) * (std::cos(angle) * p.z - std::sin(angle) * p.x) - std::sin(0.5F) * p.y;
    if (depth > previous + 0.01F) return false;  // A GPU's sine is rough.
    previous = depth;
  }
  return true;
}

bool render(const std::string& path, int* messages) {
  Host host(messages);
  const scoria::Device device = share_device(host);
  Renderer renderer(host);
  const MappedBuffer vertices =
      host.create_buffer(sizeof(Particle) * particle_count, for_scoria | VK_BUFFER_USAGE_VERTEX_BUFFER_BIT);
  const std::span particles(static_cast<Particle*>(vertices.data), particle_count);
  make_rings(particles);

  const DepthSort depth_sort(device, vertices.handle);
  std::array frames{Frame(host, renderer, device), Frame(host, renderer, device)};
  float angle = 0;
  for (std::uint32_t number = 0; number < frame_count; ++number) {
    Frame& frame = frames[number % frames.size()];
    angle += 0.12F;
    renderer.wait(frame.target);
    renderer.begin(frame.target);
    depth_sort.record(frame, angle);
    renderer.draw(frame.target, vertices.handle, frame.indices.handle, particle_count, angle);
    renderer.submit(frame.target);
  }
  for (const Frame& frame : frames) renderer.wait(frame.target);

  const Frame& last = frames[(frame_count - 1) % frames.size()];
  write_png(path, last.target.pixels.data, Renderer::side);
  const bool right = drew_far_to_near(last, particles, angle);
  std::printf("%s: %u frames of %u particles, %s. Wrote %s.\n", device.info().name.c_str(), frame_count, particle_count,
              right ? "drawn from far to near" : "in the WRONG order", path.c_str());
  return right;
}

}  // namespace

int main(int argc, char** argv) {
  std::string path = "particles.png";
  bool validate = false;
  for (const std::string argument : std::span(argv + 1, argv + argc)) {
    if (argument == "--validate") {
      validate = true;
    } else if (argument.starts_with('-')) {
      std::puts("Usage: example_host_renderer [--validate] [PICTURE.png]");
      return argument == "--help" ? 0 : 2;
    } else {
      path = argument;
    }
  }
  try {
    int messages = 0;
    const bool right = render(path, validate ? &messages : nullptr);
    return right && messages == 0 ? 0 : 1;
  } catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
  }
}
