#pragma once

#include <cstdint>
#include <memory>

#include <scoria/core/vulkan.hpp>

#include "fft/peers.hpp"

namespace bench {

struct VulkanHandles {
  VkInstance instance;
  VkPhysicalDevice physical_device;
  VkDevice device;
  VkQueue queue;
  std::uint32_t family;
};

/// VkFFT as its own samples use it, with its default settings, for one buffer.
class PlainVkfft {
 public:
  PlainVkfft(const VulkanHandles& handles, const FftProblem& problem, VkBuffer buffer);

  void forward(VkCommandBuffer commands) const;
  [[nodiscard]] std::size_t scratch_bytes() const;

 private:
  struct State;
  std::shared_ptr<State> state_;
};

}  // namespace bench
