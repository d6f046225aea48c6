#pragma once

// VkFFT serves as a compiler only. It calls Vulkan and glslang by bare name, and in its namespace those names mean the
// objects below, which write down its shaders, tables and dispatches. It never sees a real device, so none of its
// descriptor sets, barriers, allocations or submissions reach one.

#include <bit>
#include <cstdint>
#include <cstdlib>
#include <exception>
#include <string>
#include <unordered_set>
#include <utility>
#include <vector>

#include <scoria/detail/fft/code.hpp>

namespace scoria::detail::vkfft {

/// A handle is an index plus one.
template <class Handle>
[[nodiscard]] Handle handle_of(std::size_t index) noexcept {
  return std::bit_cast<Handle>(std::uint64_t{index} + 1);
}
template <class Handle>
[[nodiscard]] std::size_t index_of(Handle handle) noexcept {
  return static_cast<std::size_t>(std::bit_cast<std::uint64_t>(handle) - 1);
}

/// The device that VkFFT plans on, for one thread and one plan.
struct StandIn {
  static inline thread_local StandIn* current = nullptr;

  StandIn(const VkPhysicalDeviceProperties& device, const FftRunner& runner) : properties(device), run(runner) {
    current = this;
  }
  StandIn(const StandIn&) = delete;
  StandIn& operator=(const StandIn&) = delete;
  ~StandIn() {
    for (void* block : heap) std::free(block);
    current = nullptr;
  }

  /// VkFFT loses some of its host memory even when it succeeds, so all of it dies with the stand-in.
  [[nodiscard]] void* own(void* block) {
    heap.insert(block);
    return block;
  }

  /// The dispatches since the last call, with the tables that they bind.
  [[nodiscard]] FftCode take_code() {
    FftCode code;
    code.passes = std::exchange(dispatches, {});
    code.buffers.resize(buffers.size());
    for (const FftPass& pass : code.passes) {
      for (const std::size_t buffer : pass.buffers) code.buffers.at(buffer) = buffers.at(buffer);
    }
    return code;
  }

  /// An exception waits until VkFFT has returned: its paths for failure leak, or free twice.
  void submit() noexcept {
    if (dispatches.empty()) return;
    try {
      FftCode code = take_code();
      if (!failure) run(code);
      for (const FftPass& pass : code.passes) buffers.at(pass.buffers.at(1)) = code.buffers.at(pass.buffers[1]);
    } catch (...) {
      failure = std::current_exception();
    }
  }

  VkPhysicalDeviceProperties properties;
  const FftRunner& run;
  std::exception_ptr failure;
  std::unordered_set<void*> heap;
  std::vector<std::string> buffers = std::vector<std::string>(FftCode::first_table);
  std::vector<std::string> shaders;
  std::vector<std::vector<std::size_t>> sets;
  std::size_t bound_shader = 0;
  std::size_t bound_set = 0;
  std::vector<FftPass> dispatches;
  std::uint32_t spirv = 0;
};

// Objects rather than functions, so that argument-dependent lookup cannot find the real ones.
// NOLINTBEGIN(readability-identifier-naming)

inline constexpr auto malloc = [](std::size_t bytes) { return StandIn::current->own(std::malloc(bytes)); };
inline constexpr auto calloc = [](std::size_t count, std::size_t bytes) {
  return StandIn::current->own(std::calloc(count, bytes));
};
inline constexpr auto free = [](void* block) {
  if (StandIn::current->heap.erase(block) != 0) std::free(block);
};

inline constexpr auto succeed = [](auto...) { return VK_SUCCESS; };
inline constexpr auto vkAllocateCommandBuffers = succeed, vkBeginCommandBuffer = succeed, vkBindBufferMemory = succeed,
                      vkCmdPipelineBarrier = succeed, vkCmdPushConstants = succeed, vkCreateDescriptorPool = succeed,
                      vkCreateDescriptorSetLayout = succeed, vkCreatePipelineLayout = succeed,
                      vkCreateShaderModule = succeed, vkDestroyDescriptorPool = succeed,
                      vkDestroyDescriptorSetLayout = succeed, vkDestroyPipeline = succeed,
                      vkDestroyPipelineLayout = succeed, vkDestroyShaderModule = succeed, vkEndCommandBuffer = succeed,
                      vkFreeCommandBuffers = succeed, vkFreeMemory = succeed, vkResetFences = succeed,
                      vkUnmapMemory = succeed, vkWaitForFences = succeed;

inline constexpr auto vkGetPhysicalDeviceProperties = [](auto, VkPhysicalDeviceProperties* properties) {
  *properties = StandIn::current->properties;
};
inline constexpr auto vkGetPhysicalDeviceMemoryProperties = [](auto, VkPhysicalDeviceMemoryProperties* memory) {
  memory->memoryTypeCount = 1;
  memory->memoryTypes[0] = {~VkMemoryPropertyFlags{0}, 0};
  memory->memoryHeaps[0].size = UINT64_MAX;
};

inline constexpr auto vkCreateBuffer = [](auto, const VkBufferCreateInfo* info, auto, VkBuffer* buffer) {
  *buffer = handle_of<VkBuffer>(StandIn::current->buffers.size());
  StandIn::current->buffers.emplace_back(static_cast<std::size_t>(info->size), '\0');
  return VK_SUCCESS;
};
inline constexpr auto vkDestroyBuffer = [](auto, VkBuffer buffer, auto) {
  if (buffer != VK_NULL_HANDLE) std::string().swap(StandIn::current->buffers.at(index_of(buffer)));
};
inline constexpr auto vkGetBufferMemoryRequirements = [](auto, auto, VkMemoryRequirements* needs) {
  *needs = {1, 1, 1};
};
/// VkFFT allocates memory right after it creates the buffer for it.
inline constexpr auto vkAllocateMemory = [](auto, auto, auto, VkDeviceMemory* memory) {
  *memory = handle_of<VkDeviceMemory>(StandIn::current->buffers.size() - 1);
  return VK_SUCCESS;
};
inline constexpr auto vkMapMemory = [](auto, VkDeviceMemory memory, auto, auto, auto, void** mapped) {
  *mapped = StandIn::current->buffers.at(index_of(memory)).data();
  return VK_SUCCESS;
};
inline constexpr auto vkCmdCopyBuffer = [](auto, VkBuffer from, VkBuffer to, auto, const VkBufferCopy* region) {
  std::vector<std::string>& buffers = StandIn::current->buffers;
  buffers.at(index_of(from)).copy(buffers.at(index_of(to)).data(), static_cast<std::size_t>(region->size));
};

inline constexpr auto vkAllocateDescriptorSets = [](auto, auto, VkDescriptorSet* set) {
  *set = handle_of<VkDescriptorSet>(StandIn::current->sets.size());
  StandIn::current->sets.emplace_back();
  return VK_SUCCESS;
};
inline constexpr auto vkUpdateDescriptorSets = [](auto, auto, const VkWriteDescriptorSet* write, auto, auto) {
  std::vector<std::size_t>& set = StandIn::current->sets.at(index_of(write->dstSet));
  if (set.size() <= write->dstBinding) set.resize(write->dstBinding + 1);
  set[write->dstBinding] = index_of(write->pBufferInfo->buffer);
};
/// VkFFT creates a pipeline right after it compiles the shader for it.
inline constexpr auto vkCreateComputePipelines = [](auto, auto, auto, auto, auto, VkPipeline* pipeline) {
  *pipeline = handle_of<VkPipeline>(StandIn::current->shaders.size() - 1);
  return VK_SUCCESS;
};
inline constexpr auto vkCmdBindPipeline = [](auto, auto, VkPipeline pipeline) {
  StandIn::current->bound_shader = index_of(pipeline);
};
inline constexpr auto vkCmdBindDescriptorSets = [](auto, auto, auto, auto, auto, const VkDescriptorSet* set, auto...) {
  StandIn::current->bound_set = index_of(*set);
};
inline constexpr auto vkCmdDispatch = [](auto, std::uint32_t x, std::uint32_t y, std::uint32_t z) {
  StandIn& device = *StandIn::current;
  device.dispatches.push_back({device.shaders.at(device.bound_shader), {x, y, z}, device.sets.at(device.bound_set)});
};
inline constexpr auto vkQueueSubmit = [](auto...) {
  StandIn::current->submit();
  return VK_SUCCESS;
};

inline constexpr auto agree = [](auto...) { return 1; };
inline constexpr auto glslang_finalize_process = agree, glslang_initialize_process = agree,
                      glslang_program_SPIRV_generate = agree, glslang_program_SPIRV_get_size = agree,
                      glslang_program_add_shader = agree, glslang_program_delete = agree, glslang_program_link = agree,
                      glslang_shader_delete = agree, glslang_shader_parse = agree, glslang_shader_preprocess = agree;
inline constexpr auto nothing = [](auto...) { return nullptr; };
inline constexpr auto glslang_program_SPIRV_get_messages = nothing, glslang_program_create = nothing,
                      glslang_program_get_info_log = nothing, glslang_shader_get_info_log = nothing;
inline constexpr auto glslang_shader_create = [](const auto* input) {
  StandIn::current->shaders.emplace_back(input->code);
  return nullptr;
};
inline constexpr auto glslang_program_SPIRV_get_ptr = [](auto) { return &StandIn::current->spirv; };

// NOLINTEND(readability-identifier-naming)

}  // namespace scoria::detail::vkfft
