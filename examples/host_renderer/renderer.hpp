// Plain Vulkan drawing: blended round points, off screen. Nothing here knows of Scoria.
#pragma once

#include <cstdint>

#include "host.hpp"

struct Particle {
  float x, y, z;
  std::uint32_t colour;  ///< 8 bits each of red (lowest), green, blue and opacity.
};

/// What one frame in flight has to itself.
struct Target {
  VkCommandBuffer commands = VK_NULL_HANDLE;
  VkFence done = VK_NULL_HANDLE;
  VkImage image = VK_NULL_HANDLE;
  VkFramebuffer framebuffer = VK_NULL_HANDLE;
  MappedBuffer pixels;
};

class Renderer {
 public:
  static constexpr std::uint32_t side = 640;

  explicit Renderer(Host& host);

  [[nodiscard]] Target create_target();
  void wait(const Target& target) const;
  /// Opens the target's command buffer. Its last frame must have been waited for.
  void begin(const Target& target) const;
  /// Draws `count` particles in the order of the 32-bit indices in `order`, and copies the picture to `pixels`.
  void draw(const Target& target, VkBuffer particles, VkBuffer order, std::uint32_t count, float angle) const;
  void submit(const Target& target) const;

 private:
  Host& host_;
  VkCommandPool pool_;
  VkRenderPass pass_;
  VkPipelineLayout layout_;
  VkPipeline pipeline_;
};
