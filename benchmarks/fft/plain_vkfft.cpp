#include "fft/plain_vkfft.hpp"

#include <vkFFT.h>

#include <algorithm>
#include <string>

namespace bench {

struct PlainVkfft::State {
  State(const VulkanHandles& given, VkBuffer data, std::uint64_t size) : handles(given), buffer(data), bytes(size) {}
  State(const State&) = delete;
  State& operator=(const State&) = delete;
  ~State() {
    deleteVkFFT(&application);
    vkDestroyFence(handles.device, fence, nullptr);
    vkDestroyCommandPool(handles.device, pool, nullptr);
  }

  VulkanHandles handles;
  VkBuffer buffer;
  std::uint64_t bytes;
  VkCommandPool pool = VK_NULL_HANDLE;
  VkFence fence = VK_NULL_HANDLE;
  VkFFTApplication application{};
};

PlainVkfft::PlainVkfft(const VulkanHandles& handles, const FftProblem& problem, VkBuffer buffer) {
  volkLoadInstance(handles.instance);
  state_ = std::make_shared<State>(handles, buffer, problem.bytes());
  State& state = *state_;
  const VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr, 0, handles.family};
  const VkFenceCreateInfo fence{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, nullptr, 0};
  require(vkCreateCommandPool(handles.device, &pool, nullptr, &state.pool) == VK_SUCCESS &&
              vkCreateFence(handles.device, &fence, nullptr, &state.fence) == VK_SUCCESS,
          "no command pool or fence for VkFFT");

  VkFFTConfiguration configuration{};
  configuration.physicalDevice = &state.handles.physical_device;
  configuration.device = &state.handles.device;
  configuration.queue = &state.handles.queue;
  configuration.commandPool = &state.pool;
  configuration.fence = &state.fence;
  configuration.bufferSize = &state.bytes;
  configuration.FFTdim = problem.shape.size();
  std::reverse_copy(problem.shape.begin(), problem.shape.end(), configuration.size);
  configuration.numberBatches = problem.batch;
  configuration.performR2C = problem.is_real;
  configuration.doublePrecision = problem.is_double;
  configuration.makeForwardPlanOnly = 1;
  const VkFFTResult result = initializeVkFFT(&state.application, configuration);
  if (result != VKFFT_SUCCESS) throw Skipped(getVkFFTErrorString(result));
}

void PlainVkfft::forward(VkCommandBuffer commands) const {
  VkFFTLaunchParams launch{};
  launch.commandBuffer = &commands;
  launch.buffer = &state_->buffer;
  require(VkFFTAppend(&state_->application, -1, &launch) == VKFFT_SUCCESS, "VkFFTAppend failed");
}

std::size_t PlainVkfft::scratch_bytes() const {
  const VkFFTConfiguration& used = state_->application.configuration;
  return used.allocateTempBuffer != 0 ? *used.tempBufferSize : 0;
}

}  // namespace bench
