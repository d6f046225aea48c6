// What the fake driver logs of command buffers: transfers and barriers.

#include <array>
#include <span>

#include "support/fake_state.hpp"

namespace scoria::test::fake {
namespace {

VkDeviceSize texel_bytes(VkFormat format) {
  constexpr std::array<std::pair<VkFormat, VkDeviceSize>, 12> last_of_size{{
      {VK_FORMAT_R8_SRGB, 1},
      {VK_FORMAT_R8G8_SRGB, 2},
      {VK_FORMAT_B8G8R8_SRGB, 3},
      {VK_FORMAT_A2B10G10R10_SINT_PACK32, 4},
      {VK_FORMAT_R16_SFLOAT, 2},
      {VK_FORMAT_R16G16_SFLOAT, 4},
      {VK_FORMAT_R16G16B16_SFLOAT, 6},
      {VK_FORMAT_R16G16B16A16_SFLOAT, 8},
      {VK_FORMAT_R32_SFLOAT, 4},
      {VK_FORMAT_R32G32_SFLOAT, 8},
      {VK_FORMAT_R32G32B32_SFLOAT, 12},
      {VK_FORMAT_R32G32B32A32_SFLOAT, 16},
  }};
  for (const auto& [last, bytes] : last_of_size) {
    if (format <= last) return bytes;
  }
  report("The fake driver does not know the size of format " + std::to_string(format));
  return 1;
}

void log_image_copy(VkCommandBuffer commands, VkBuffer buffer, VkImage image,
                    std::span<const VkBufferImageCopy> regions, bool to_image) {
  std::vector<LoggedAccess> accesses{image_access(image, to_image ? Use::transfer_write : Use::transfer_read)};
  for (const VkBufferImageCopy& region : regions) {
    const VkExtent3D& extent = region.imageExtent;
    const VkDeviceSize row = region.bufferRowLength != 0 ? region.bufferRowLength : extent.width;
    const VkDeviceSize rows = region.bufferImageHeight != 0 ? region.bufferImageHeight : extent.height;
    const VkDeviceSize slices = VkDeviceSize{extent.depth} * region.imageSubresource.layerCount;
    const VkDeviceSize texels = ((slices - 1) * rows + extent.height - 1) * row + extent.width;
    accesses.push_back(buffer_access(buffer, region.bufferOffset,
                                     texels * texel_bytes(state().resources.at(image).format),
                                     to_image ? Use::transfer_read : Use::transfer_write));
  }
  log(commands, "image copy", std::move(accesses));
}

void check_stages(const Recording& recording, VkPipelineStageFlags stages) {
  const VkQueueFlags flags = physical_of(recording.device).families[recording.family].queueFlags;
  constexpr VkPipelineStageFlags shader = VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT | VK_PIPELINE_STAGE_DRAW_INDIRECT_BIT;
  if ((flags & VK_QUEUE_COMPUTE_BIT) == 0 && (stages & shader) != 0) {
    report("A barrier names a compute stage on a family without compute");
  }
}

void VKAPI_CALL barrier(VkCommandBuffer commands, VkPipelineStageFlags source, VkPipelineStageFlags target,
                        VkDependencyFlags flags, std::uint32_t global_count, const VkMemoryBarrier* globals,
                        std::uint32_t buffer_count, const VkBufferMemoryBarrier* buffers, std::uint32_t image_count,
                        const VkImageMemoryBarrier* images) {
  // The real driver still gets a dropped barrier: it is the checker that is on trial.
  real().vkCmdPipelineBarrier(commands, source, target, flags, global_count, globals, buffer_count, buffers,
                              image_count, images);
  if (auto& skip = state().barriers_before_drop; skip && (*skip)-- == 0) return skip.reset();
  LoggedCommand command{.name = "barrier", .source_stages = source, .target_stages = target};
  for (const VkMemoryBarrier& b : std::span(globals, global_count)) {
    command.barriers.push_back({.source = b.srcAccessMask, .target = b.dstAccessMask});
  }
  for (const VkBufferMemoryBarrier& b : std::span(buffers, buffer_count)) {
    const LoggedAccess part = buffer_access(b.buffer, b.offset, b.size, Use::transition);
    command.barriers.push_back({b.srcAccessMask, b.dstAccessMask, part.resource, part.range, false});
  }
  for (const VkImageMemoryBarrier& b : std::span(images, image_count)) {
    const LoggedAccess all = image_access(b.image, Use::transition);
    command.barriers.push_back({b.srcAccessMask, b.dstAccessMask, all.resource, all.range, b.oldLayout != b.newLayout});
  }
  Recording& recording = state().recordings.at(commands);
  check_stages(recording, source | target);
  recording.commands.push_back(std::move(command));
}

void hook_buffer_transfers(Functions& hooks) {
  hooks.vkCmdCopyBuffer = [](auto commands, VkBuffer from, VkBuffer to, std::uint32_t count, auto regions) {
    std::vector<LoggedAccess> accesses;
    for (const VkBufferCopy& region : std::span(regions, count)) {
      accesses.push_back(buffer_access(from, region.srcOffset, region.size, Use::transfer_read));
      accesses.push_back(buffer_access(to, region.dstOffset, region.size, Use::transfer_write));
    }
    log(commands, "copy", std::move(accesses));
    real().vkCmdCopyBuffer(commands, from, to, count, regions);
  };
  hooks.vkCmdFillBuffer = [](auto commands, VkBuffer buffer, auto offset, auto size, auto value) {
    log(commands, "fill", {buffer_access(buffer, offset, size, Use::transfer_write)});
    real().vkCmdFillBuffer(commands, buffer, offset, size, value);
  };
  hooks.vkCmdUpdateBuffer = [](auto commands, VkBuffer buffer, auto offset, auto size, auto data) {
    log(commands, "update", {buffer_access(buffer, offset, size, Use::transfer_write)});
    real().vkCmdUpdateBuffer(commands, buffer, offset, size, data);
  };
  hooks.vkCmdCopyQueryPoolResults = [](auto commands, auto pool, auto first, auto count, VkBuffer buffer, auto offset,
                                       auto stride, auto flags) {
    log(commands, "query copy", {buffer_access(buffer, offset, count * stride, Use::transfer_write)});
    real().vkCmdCopyQueryPoolResults(commands, pool, first, count, buffer, offset, stride, flags);
  };
}

void hook_image_transfers(Functions& hooks) {
  hooks.vkCmdCopyBufferToImage = [](auto commands, auto buffer, auto image, auto layout, auto count, auto regions) {
    log_image_copy(commands, buffer, image, {regions, count}, true);
    real().vkCmdCopyBufferToImage(commands, buffer, image, layout, count, regions);
  };
  hooks.vkCmdCopyImageToBuffer = [](auto commands, auto image, auto layout, auto buffer, auto count, auto regions) {
    log_image_copy(commands, buffer, image, {regions, count}, false);
    real().vkCmdCopyImageToBuffer(commands, image, layout, buffer, count, regions);
  };
  hooks.vkCmdCopyImage = [](auto commands, auto from, auto from_layout, auto to, auto... rest) {
    log(commands, "image copy", {image_access(from, Use::transfer_read), image_access(to, Use::transfer_write)});
    real().vkCmdCopyImage(commands, from, from_layout, to, rest...);
  };
  hooks.vkCmdBlitImage = [](auto commands, auto from, auto from_layout, auto to, auto... rest) {
    log(commands, "blit", {image_access(from, Use::transfer_read), image_access(to, Use::transfer_write)});
    real().vkCmdBlitImage(commands, from, from_layout, to, rest...);
  };
  hooks.vkCmdClearColorImage = [](auto commands, auto image, auto... rest) {
    log(commands, "clear", {image_access(image, Use::transfer_write)});
    real().vkCmdClearColorImage(commands, image, rest...);
  };
}

}  // namespace

void log(VkCommandBuffer commands, const char* name, std::vector<LoggedAccess> accesses) {
  Recording& recording = state().recordings.at(commands);
  const LoggedCommand declared = std::exchange(recording.declared, {});
  if (accesses.empty()) return;
  recording.commands.push_back({.name = declared.name.empty() ? name : declared.name, .accesses = std::move(accesses)});
}

void hook_commands(Functions& hooks) {
  hooks.vkCreateCommandPool = [](VkDevice device, const VkCommandPoolCreateInfo* asked, auto callbacks, auto out) {
    VkCommandPoolCreateInfo info = *asked;
    if (!physical_of(device).spec->families.empty()) info.queueFamilyIndex = physical_of(device).real_family;
    const VkResult result = real().vkCreateCommandPool(device, &info, callbacks, out);
    if (result == VK_SUCCESS) state().pool_families[*out] = asked->queueFamilyIndex;
    return result;
  };
  hooks.vkAllocateCommandBuffers = [](VkDevice device, const VkCommandBufferAllocateInfo* info, auto out) {
    const VkResult result = real().vkAllocateCommandBuffers(device, info, out);
    for (std::uint32_t i = 0; result == VK_SUCCESS && i < info->commandBufferCount; ++i) {
      state().recordings[out[i]] = {device, state().pool_families.at(info->commandPool)};
    }
    return result;
  };
  hooks.vkBeginCommandBuffer = [](VkCommandBuffer commands, auto info) {
    Recording& recording = state().recordings.at(commands);
    recording = {recording.device, recording.family};
    return real().vkBeginCommandBuffer(commands, info);
  };
  hooks.vkCmdExecuteCommands = [](VkCommandBuffer commands, std::uint32_t count, const VkCommandBuffer* secondaries) {
    for (VkCommandBuffer secondary : std::span(secondaries, count)) {
      for (const LoggedCommand& command : state().recordings.at(secondary).commands) {
        state().recordings.at(commands).commands.push_back(command);
      }
    }
    real().vkCmdExecuteCommands(commands, count, secondaries);
  };
  hooks.vkCmdPipelineBarrier = barrier;
  hook_buffer_transfers(hooks);
  hook_image_transfers(hooks);
}

}  // namespace scoria::test::fake
