#include "renderer.hpp"

#include <array>
#include <cstddef>

#include "generated/place.hpp"
#include "generated/shade.hpp"

namespace {

constexpr VkFormat format = VK_FORMAT_R8G8B8A8_UNORM;
constexpr VkRect2D area{{0, 0}, {Renderer::side, Renderer::side}};

template <class Info>
Info make(VkStructureType type) {
  Info info{};
  info.sType = type;
  return info;
}

VkCommandPool create_pool(Host& host) {
  const VkCommandPoolCreateInfo info{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO, nullptr,
                                     VK_COMMAND_POOL_CREATE_RESET_COMMAND_BUFFER_BIT, host.family};
  return host.create(vkCreateCommandPool, vkDestroyCommandPool, info);
}

VkRenderPass create_pass(Host& host) {
  VkAttachmentDescription colour{};
  colour.format = format;
  colour.samples = VK_SAMPLE_COUNT_1_BIT;
  colour.loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR;
  colour.finalLayout = VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL;
  const VkAttachmentReference reference{0, VK_IMAGE_LAYOUT_COLOR_ATTACHMENT_OPTIMAL};
  VkSubpassDescription subpass{};
  subpass.colorAttachmentCount = 1;
  subpass.pColorAttachments = &reference;
  VkSubpassDependency then_copy{};
  then_copy.dstSubpass = VK_SUBPASS_EXTERNAL;
  then_copy.srcStageMask = VK_PIPELINE_STAGE_COLOR_ATTACHMENT_OUTPUT_BIT;
  then_copy.srcAccessMask = VK_ACCESS_COLOR_ATTACHMENT_WRITE_BIT;
  then_copy.dstStageMask = VK_PIPELINE_STAGE_TRANSFER_BIT;
  then_copy.dstAccessMask = VK_ACCESS_TRANSFER_READ_BIT;
  const VkRenderPassCreateInfo info{
      VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO, nullptr, 0, 1, &colour, 1, &subpass, 1, &then_copy};
  return host.create(vkCreateRenderPass, vkDestroyRenderPass, info);
}

VkPipelineLayout create_layout(Host& host) {
  const VkPushConstantRange angle{VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(float)};
  const VkPipelineLayoutCreateInfo info{
      VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 0, nullptr, 1, &angle};
  return host.create(vkCreatePipelineLayout, vkDestroyPipelineLayout, info);
}

VkPipelineShaderStageCreateInfo create_stage(Host& host, VkShaderStageFlagBits stage,
                                             std::span<const std::uint32_t> code) {
  const VkShaderModuleCreateInfo info{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, code.size_bytes(),
                                      code.data()};
  VkShaderModule shader = host.create(vkCreateShaderModule, vkDestroyShaderModule, info);
  return {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, stage, shader, "main", nullptr};
}

/// "Over" blending, whose result depends on the order of drawing. The picture itself stays opaque.
constexpr VkPipelineColorBlendAttachmentState over{
    VK_TRUE,
    VK_BLEND_FACTOR_SRC_ALPHA,
    VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
    VK_BLEND_OP_ADD,
    VK_BLEND_FACTOR_ZERO,
    VK_BLEND_FACTOR_ONE,
    VK_BLEND_OP_ADD,
    VK_COLOR_COMPONENT_R_BIT | VK_COLOR_COMPONENT_G_BIT | VK_COLOR_COMPONENT_B_BIT | VK_COLOR_COMPONENT_A_BIT};

VkPipeline create_pipeline(Host& host, VkRenderPass pass, VkPipelineLayout layout) {
  const std::array stages{create_stage(host, VK_SHADER_STAGE_VERTEX_BIT, spirv::place),
                          create_stage(host, VK_SHADER_STAGE_FRAGMENT_BIT, spirv::shade)};
  const VkVertexInputBindingDescription binding{0, sizeof(Particle), VK_VERTEX_INPUT_RATE_VERTEX};
  const VkVertexInputAttributeDescription attributes[] = {{0, 0, VK_FORMAT_R32G32B32_SFLOAT, offsetof(Particle, x)},
                                                          {1, 0, VK_FORMAT_R8G8B8A8_UNORM, offsetof(Particle, colour)}};
  const VkPipelineVertexInputStateCreateInfo input{
      VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, nullptr, 0, 1, &binding, 2, attributes};
  const VkPipelineInputAssemblyStateCreateInfo points{VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                                      nullptr, 0, VK_PRIMITIVE_TOPOLOGY_POINT_LIST, VK_FALSE};
  const VkViewport viewport{0, 0, Renderer::side, Renderer::side, 0, 1};
  const VkPipelineViewportStateCreateInfo view{
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &area};
  auto raster =
      make<VkPipelineRasterizationStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO);
  raster.lineWidth = 1;
  auto samples = make<VkPipelineMultisampleStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO);
  samples.rasterizationSamples = VK_SAMPLE_COUNT_1_BIT;
  auto blend = make<VkPipelineColorBlendStateCreateInfo>(VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO);
  blend.attachmentCount = 1;
  blend.pAttachments = &over;

  auto info = make<VkGraphicsPipelineCreateInfo>(VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO);
  info.stageCount = stages.size();
  info.pStages = stages.data();
  info.pVertexInputState = &input;
  info.pInputAssemblyState = &points;
  info.pViewportState = &view;
  info.pRasterizationState = &raster;
  info.pMultisampleState = &samples;
  info.pColorBlendState = &blend;
  info.layout = layout;
  info.renderPass = pass;
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vkCreateGraphicsPipelines(host.device, VK_NULL_HANDLE, 1, &info, nullptr, &pipeline), "Creating the pipeline");
  return host.own(pipeline, vkDestroyPipeline);
}

VkImage create_image(Host& host) {
  auto info = make<VkImageCreateInfo>(VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO);
  info.imageType = VK_IMAGE_TYPE_2D;
  info.format = format;
  info.extent = {Renderer::side, Renderer::side, 1};
  info.mipLevels = 1;
  info.arrayLayers = 1;
  info.samples = VK_SAMPLE_COUNT_1_BIT;
  info.usage = VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT | VK_IMAGE_USAGE_TRANSFER_SRC_BIT;
  VkImage image = host.create(vkCreateImage, vkDestroyImage, info);
  VkMemoryRequirements needs{};
  vkGetImageMemoryRequirements(host.device, image, &needs);
  check(vkBindImageMemory(host.device, image, host.allocate(needs, VK_MEMORY_PROPERTY_DEVICE_LOCAL_BIT), 0),
        "vkBindImageMemory");
  return image;
}

VkFramebuffer create_framebuffer(Host& host, VkRenderPass pass, VkImage image) {
  auto view_info = make<VkImageViewCreateInfo>(VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO);
  view_info.image = image;
  view_info.viewType = VK_IMAGE_VIEW_TYPE_2D;
  view_info.format = format;
  view_info.subresourceRange = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 1, 0, 1};
  VkImageView view = host.create(vkCreateImageView, vkDestroyImageView, view_info);
  const VkFramebufferCreateInfo info{
      VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO, nullptr, 0, pass, 1, &view, Renderer::side, Renderer::side, 1};
  return host.create(vkCreateFramebuffer, vkDestroyFramebuffer, info);
}

void copy_picture(const Target& target) {
  VkBufferImageCopy region{};
  region.imageSubresource = {VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1};
  region.imageExtent = {Renderer::side, Renderer::side, 1};
  vkCmdCopyImageToBuffer(target.commands, target.image, VK_IMAGE_LAYOUT_TRANSFER_SRC_OPTIMAL, target.pixels.handle, 1,
                         &region);
  const VkMemoryBarrier to_cpu{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_TRANSFER_WRITE_BIT,
                               VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(target.commands, VK_PIPELINE_STAGE_TRANSFER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &to_cpu, 0,
                       nullptr, 0, nullptr);
}

}  // namespace

Renderer::Renderer(Host& host)
    : host_(host),
      pool_(create_pool(host)),
      pass_(create_pass(host)),
      layout_(create_layout(host)),
      pipeline_(create_pipeline(host, pass_, layout_)) {}

Target Renderer::create_target() {
  Target target;
  const VkCommandBufferAllocateInfo commands{VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO, nullptr, pool_,
                                             VK_COMMAND_BUFFER_LEVEL_PRIMARY, 1};
  check(vkAllocateCommandBuffers(host_.device, &commands, &target.commands), "vkAllocateCommandBuffers");
  const VkFenceCreateInfo fence{VK_STRUCTURE_TYPE_FENCE_CREATE_INFO, nullptr, VK_FENCE_CREATE_SIGNALED_BIT};
  target.done = host_.create(vkCreateFence, vkDestroyFence, fence);
  target.image = create_image(host_);
  target.framebuffer = create_framebuffer(host_, pass_, target.image);
  target.pixels = host_.create_buffer(VkDeviceSize{4} * side * side, VK_BUFFER_USAGE_TRANSFER_DST_BIT);
  return target;
}

void Renderer::wait(const Target& target) const {
  check(vkWaitForFences(host_.device, 1, &target.done, VK_TRUE, UINT64_MAX), "vkWaitForFences");
}

void Renderer::begin(const Target& target) const {
  check(vkResetFences(host_.device, 1, &target.done), "vkResetFences");
  const auto info = make<VkCommandBufferBeginInfo>(VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO);
  check(vkBeginCommandBuffer(target.commands, &info), "vkBeginCommandBuffer");
}

void Renderer::draw(const Target& target, VkBuffer particles, VkBuffer order, std::uint32_t count, float angle) const {
  const VkClearValue background{{{0.05F, 0.05F, 0.08F, 1}}};
  const VkRenderPassBeginInfo pass{
      VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO, nullptr, pass_, target.framebuffer, area, 1, &background};
  const VkDeviceSize start = 0;
  vkCmdBeginRenderPass(target.commands, &pass, VK_SUBPASS_CONTENTS_INLINE);
  vkCmdBindPipeline(target.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline_);
  vkCmdPushConstants(target.commands, layout_, VK_SHADER_STAGE_VERTEX_BIT, 0, sizeof(angle), &angle);
  vkCmdBindVertexBuffers(target.commands, 0, 1, &particles, &start);
  vkCmdBindIndexBuffer(target.commands, order, 0, VK_INDEX_TYPE_UINT32);
  vkCmdDrawIndexed(target.commands, count, 1, 0, 0, 0);
  vkCmdEndRenderPass(target.commands);
  copy_picture(target);
}

void Renderer::submit(const Target& target) const {
  check(vkEndCommandBuffer(target.commands), "vkEndCommandBuffer");
  auto info = make<VkSubmitInfo>(VK_STRUCTURE_TYPE_SUBMIT_INFO);
  info.commandBufferCount = 1;
  info.pCommandBuffers = &target.commands;
  check(vkQueueSubmit(host_.queue, 1, &info, target.done), "vkQueueSubmit");
}
