#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include <scoria/command/commands.hpp>
#include <scoria/detail/command/image_layouts.hpp>
#include <scoria/detail/core/small_vector.hpp>
#include <scoria/detail/memory/buffer_record.hpp>
#include <scoria/detail/memory/sampler_record.hpp>
#include <scoria/detail/pipeline/pipeline.hpp>
#include <scoria/detail/pipeline/spirv_push_block.hpp>
#include <scoria/kernel/sampled.hpp>

namespace scoria::detail {

/// The descriptors of one dispatch, each checked against its binding as it is added.
class Descriptors {
 public:
  Descriptors(Commands& cmd, const Pipeline& pipeline) noexcept : cmd_(cmd), pipeline_(pipeline) {}

  /// The position in the call of the argument being added, from 1.
  std::size_t argument = 0;
  /// False for a dispatch of no threads, which binds nothing and so may be given empty ranges.
  bool runs = true;
  SmallVector<BufferAccess, 12> buffers;
  SmallVector<ImageAccess, 4> images;

  /// A call with too few arguments for all bindings is taken to leave out the optional ones.
  void expect(std::size_t arguments) noexcept {
    skips_optional_ =
        pipeline_.optional_slots != 0 && arguments + pipeline_.optional_slots <= pipeline_.descriptor_slots.size();
  }

  /// `allowed` is the most that the argument's type permits.
  void add(const ByteRange& range, Access allowed, std::size_t element_bytes) {
    const ShaderBinding& binding = next_binding();
    const bool uniform = binding.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
    if (!uniform && binding.type != VK_DESCRIPTOR_TYPE_STORAGE_BUFFER) refuse_kind(binding, "a buffer");
    if (is_write(binding.access) && !is_write(allowed)) {
      refuse(binding, "is written, but argument ", argument, " is a span of const. Declare it readonly in the shader.");
    }
    check_size(binding, range, element_bytes);
    const VkPhysicalDeviceLimits& limits = cmd_.device().info().limits;
    const VkDeviceSize alignment =
        uniform ? limits.minUniformBufferOffsetAlignment : limits.minStorageBufferOffsetAlignment;
    if ((range.offset & (alignment - 1)) != 0 && range.size != 0) {
      refuse(binding, "was given offset ", range.offset, ", but the device needs a multiple of ", alignment,
             ". Pass it by address.");
    }
    const VkDeviceSize bytes = uniform ? std::min<VkDeviceSize>(range.size, limits.maxUniformBufferRange) : range.size;
    if (!uniform && bytes > limits.maxStorageBufferRange) {
      refuse(binding, "was given ", bytes, " bytes, but the device binds at most ", limits.maxStorageBufferRange,
             ". Pass it by address.");
    }
    cmd_.check_usable(pipeline_.name, range,
                      uniform ? VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT : VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    buffers.push_back({{range.owner, range.offset, bytes}, binding.access});
    infos_.push_back({.buffer = {range.handle(), range.offset, bytes}});
  }

  void add(const ImageView& image) {
    const ShaderBinding& binding = next_binding();
    if (binding.type != VK_DESCRIPTOR_TYPE_STORAGE_IMAGE && binding.type != VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE) {
      refuse_kind(binding, "an Image");
    }
    check_present(binding, image);
    add_image(binding, image, VK_NULL_HANDLE);
  }

  void add(const Sampled& pair) {
    const ShaderBinding& binding = next_binding();
    if (binding.type != VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER) refuse_kind(binding, "an Image with a Sampler");
    // First, since a pair that was moved from no longer keeps its sampler.
    check_present(binding, pair.image);
    const SamplerRecord& sampler = use_sampler(binding, pair.sampler);
    add_image(binding, pair.image, sampler.sampler.get());
    check_pair(binding, pair.image, sampler.options);
  }

  void add(const Sampler& sampler) {
    const ShaderBinding& binding = next_binding();
    if (binding.type != VK_DESCRIPTOR_TYPE_SAMPLER) refuse_kind(binding, "a Sampler");
    infos_.push_back(
        {.image = {use_sampler(binding, &sampler).sampler.get(), VK_NULL_HANDLE, VK_IMAGE_LAYOUT_UNDEFINED}});
  }

  /// Whether there is a thread for each element or texel of every binding.
  [[nodiscard]] bool is_covered_by(std::uint64_t threads) {
    for (std::size_t i = 0; i < infos_.size(); ++i) {
      const ShaderBinding& binding = binding_at(i);
      if (binding.type < VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER || (binding.optional && skips_optional_)) continue;
      const VkDeviceSize rest = infos_[i].buffer.range - binding.fixed_bytes;
      if (binding.element_bytes == 0 ? rest != 0 : rest / binding.element_bytes > threads) return false;
    }
    return std::all_of(images.begin(), images.end(),
                       [&](const ImageAccess& use) { return ImageRegion(*use.image).size() <= threads; });
  }

  void finish() {
    skip_optional();
    if (infos_.size() != pipeline_.descriptor_slots.size()) {
      const std::size_t wanted = pipeline_.descriptor_slots.size() - (skips_optional_ ? pipeline_.optional_slots : 0);
      refuse(binding_at(infos_.size()), "has no argument: the shader's bindings take ", wanted, ", but ",
             infos_.size() - skipped_, " were given.");
    }
    if (skipped_ != 0) fill_skipped();
  }

  /// Settles the images' layouts and fills the sets, recording nothing.
  void prepare() {
    // The general layout serves every use, so a texture stays read-only just where it already is and can stay so.
    for (ImageAccess& use : images) {
      if (use.layout != cmd_.layout(*use.image) || has_other_layout(use, images)) use.layout = VK_IMAGE_LAYOUT_GENERAL;
    }
    for (std::size_t i = 0; i < pipeline_.sets.size() && !pipeline_.pushes_descriptors; ++i) {
      sets_.push_back(cmd_.allocate_descriptor_set(pipeline_.sets[i].layout.get(), pipeline_.sets[i].sizes));
    }
    std::size_t image = 0;
    for (std::size_t i = 0; i < infos_.size(); ++i) {
      const ShaderBinding& binding = binding_at(i);
      const bool is_buffer = binding.type >= VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER;
      if (!is_buffer && binding.type != VK_DESCRIPTOR_TYPE_SAMPLER)
        infos_[i].image.imageLayout = images[image++].layout;
      writes_.push_back({VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr,
                         sets_.empty() ? VK_NULL_HANDLE : sets_[binding.set], binding.binding,
                         pipeline_.descriptor_slots[i].element, 1, binding.type, is_buffer ? nullptr : &infos_[i].image,
                         is_buffer ? &infos_[i].buffer : nullptr, nullptr});
    }
    if (!sets_.empty()) vk().vkUpdateDescriptorSets(cmd_.device().handle(), count(writes_), writes_.data(), 0, nullptr);
  }

  void bind(VkCommandBuffer buffer) {
    constexpr VkPipelineBindPoint compute = VK_PIPELINE_BIND_POINT_COMPUTE;
    if (pipeline_.pushes_descriptors) {
      vk().vkCmdPushDescriptorSetKHR(buffer, compute, pipeline_.layout.get(), 0, count(writes_), writes_.data());
    } else if (!sets_.empty()) {
      vk().vkCmdBindDescriptorSets(buffer, compute, pipeline_.layout.get(), 0, count(sets_), sets_.data(), 0, nullptr);
    }
  }

 private:
  union Info {
    VkDescriptorBufferInfo buffer;
    VkDescriptorImageInfo image;
  };

  static std::uint32_t count(const auto& items) noexcept { return static_cast<std::uint32_t>(items.size()); }
  [[nodiscard]] const DeviceFunctions& vk() const noexcept { return cmd_.device().functions(); }
  [[nodiscard]] const ShaderBinding& binding_at(std::size_t slot) const noexcept {
    return pipeline_.reflection.bindings[pipeline_.descriptor_slots[slot].binding];
  }

  void skip_optional() {
    for (; skips_optional_ && infos_.size() < pipeline_.descriptor_slots.size() && binding_at(infos_.size()).optional;
         ++skipped_) {
      infos_.push_back({.buffer = {}});
    }
  }

  /// A variable in the entry point's interface needs a valid descriptor even if no code uses it. The stand-in is a
  /// written buffer if there is one, so that tools which go by declarations see no new hazard.
  void fill_skipped() {
    VkDescriptorBufferInfo stand_in{};
    for (std::size_t i = 0; i < infos_.size(); ++i) {
      const ShaderBinding& binding = binding_at(i);
      if (binding.optional || binding.type != VK_DESCRIPTOR_TYPE_STORAGE_BUFFER) continue;
      if (stand_in.range == 0 || is_write(binding.access)) stand_in = infos_[i].buffer;
    }
    for (std::size_t i = 0; i < infos_.size(); ++i) {
      if (binding_at(i).optional) infos_[i].buffer = stand_in;
    }
  }

  [[nodiscard]] const ShaderBinding& next_binding() {
    skip_optional();
    if (infos_.size() == pipeline_.descriptor_slots.size()) {
      pipeline_.refuse(ErrorKind::invalid_argument, "argument ", argument,
                       " has no binding left: the shader's bindings take ", pipeline_.descriptor_slots.size(),
                       ". To pass a buffer by address, use reads, writes or updates.");
    }
    return binding_at(infos_.size());
  }

  template <class... Parts>
  [[noreturn]] void refuse(const ShaderBinding& binding, const Parts&... parts) const {
    pipeline_.refuse(ErrorKind::invalid_argument, describe(binding), " ", parts...);
  }

  [[noreturn]] void refuse_kind(const ShaderBinding& binding, std::string_view given) const {
    // By VkDescriptorType.
    constexpr auto kinds = std::to_array<std::string_view>(
        {"a sampler", "a combined image and sampler, as made by scoria::sampled", "a sampled image", "a storage image",
         "", "", "a uniform buffer", "a storage buffer"});
    refuse(binding, "is ", kinds.at(binding.type), ", but argument ", argument, " is ", given, ".");
  }

  void check_size(const ShaderBinding& binding, const ByteRange& range, std::size_t element_bytes) const {
    if (range.size == 0) {
      check_not_moved_from(pipeline_.name, range, concat("argument ", argument));
      if (!runs) return;
      refuse(binding, "was given an empty range, which Vulkan cannot bind. Pass it by address.");
    }
    if (range.size < binding.fixed_bytes) {
      refuse(binding, "takes ", binding.fixed_bytes, " bytes, but argument ", argument, " has ", range.size, ".");
    }
    const std::size_t stride = binding.fixed_bytes == 0 ? binding.element_bytes : 0;
    if (stride != 0 && stride != element_bytes && stride % element_bytes != 0 && element_bytes % stride != 0) {
      refuse(binding, "has elements of ", stride, " bytes, but those of argument ", argument, " have ", element_bytes,
             ". Pad the host's type, or use as<std::byte>() if this is meant.");
    }
  }

  void check_present(const ShaderBinding& binding, const ImageView& image) const {
    if (image.empty()) refuse(binding, "was given an image that was released or moved from.");
  }

  void add_image(const ShaderBinding& binding, const ImageView& image, VkSampler sampler) {
    const bool storage = binding.type == VK_DESCRIPTOR_TYPE_STORAGE_IMAGE;
    cmd_.check_usable(pipeline_.name, image, storage ? VK_IMAGE_USAGE_STORAGE_BIT : VK_IMAGE_USAGE_SAMPLED_BIT);
    check_shape(binding, image);
    check_formatless(binding, *image.record()->format);
    const VkImageLayout layout = storage ? VK_IMAGE_LAYOUT_GENERAL : VK_IMAGE_LAYOUT_SHADER_READ_ONLY_OPTIMAL;
    images.push_back({&image, binding.access, Stage::compute, layout});
    infos_.push_back({.image = {sampler, image.record()->view(image.subresources(), binding.image.arrayed), layout}});
  }

  void check_shape(const ShaderBinding& binding, const ImageView& image) const {
    const ShaderImage& declared = binding.image;
    const FormatInfo& format = *image.record()->format;
    if (const std::uint32_t rank = image.record()->extent.rank; declared.rank != rank) {
      refuse(binding, "is a ", declared.rank, "-D image, but argument ", argument, " is ", rank, "-D.");
    }
    if (!declared.arrayed && image.layer_count() != 1) {
      refuse(binding, "is one image, but argument ", argument, " has ", image.layer_count(),
             " layers. Pass layer(i), or declare an array.");
    }
    if (declared.kind != format.kind || (declared.format != 0 && declared.format != format.spirv)) {
      refuse(binding, "is declared for ", describe_texels(declared), ", but argument ", argument, " is ", format.name,
             ". Declare texels of ", scalar_name(format.kind, 4),
             declared.format == 0 ? ""
             : format.spirv == 0  ? " and no format qualifier"
                                  : concat(" and the qualifier ", format.qualifier),
             ".");
    }
  }

  static std::string describe_texels(const ShaderImage& declared) {
    if (declared.format == 0) return concat("texels of ", scalar_name(declared.kind, 4));
    for (const FormatInfo& row : format_table) {
      if (row.spirv == declared.format) return concat(row.qualifier, " (", row.name, ")");
    }
    return concat("SPIR-V's image format ", declared.format);
  }

  /// Without the feature for all formats, each format says for itself whether it needs a qualifier.
  void check_formatless(const ShaderBinding& binding, const FormatInfo& format) const {
    const Device& device = cmd_.device();
    const bool reads = binding.image.read_without_format && !device.has(Feature::image_read_without_format);
    const bool writes = binding.image.written_without_format && !device.has(Feature::image_write_without_format);
    if (!reads && !writes) return;
    VkFormatProperties3 more{};
    more.sType = VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3;
    VkFormatProperties2 all{VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_2, &more, {}};
    const PhysicalDevice& physical = device.physical_device();
    physical.functions().vkGetPhysicalDeviceFormatProperties2(physical.handle(), format.format, &all);
    const bool cannot_read =
        reads && (more.optimalTilingFeatures & VK_FORMAT_FEATURE_2_STORAGE_READ_WITHOUT_FORMAT_BIT) == 0;
    if (cannot_read ||
        (writes && (more.optimalTilingFeatures & VK_FORMAT_FEATURE_2_STORAGE_WRITE_WITHOUT_FORMAT_BIT) == 0)) {
      pipeline_.refuse(ErrorKind::unsupported, describe(binding), " is declared with no format, but the device cannot ",
                       cannot_read ? "read " : "write ", format.name, " so. Declare its format in the shader.");
    }
  }

  const SamplerRecord& use_sampler(const ShaderBinding& binding, const Sampler* sampler) const {
    if (sampler == nullptr || !sampler->record() || sampler->record()->device != &cmd_.device().state()) {
      refuse(binding, "was given a Sampler that was moved from or belongs to another Device.");
    }
    cmd_.retain(sampler->record());
    return *sampler->record();
  }

  void check_pair(const ShaderBinding& binding, const ImageView& image, const SamplerOptions& sampler) const {
    const ImageRecord& record = *image.record();
    if (sampler.filter == VK_FILTER_LINEAR &&
        (record.features & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT) == 0) {
      pipeline_.refuse(ErrorKind::unsupported, describe(binding), " has a linear sampler, but the device filters ",
                       record.format->name, " only with VK_FILTER_NEAREST.");
    }
    if (sampler.unnormalized && (binding.image.arrayed || record.extent.rank == 3 || image.level_count() != 1)) {
      refuse(binding,
             "has a sampler with unnormalized coordinates, which reads only one level of a 1-D or 2-D image that is no "
             "array.");
    }
    const bool integer_border = sampler.border % 2 == 1;
    if (sampler.address == VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER &&
        integer_border == (record.format->kind == ScalarKind::floating)) {
      refuse(binding, "has a sampler whose border colour does not suit ", record.format->name,
             ". Use a VK_BORDER_COLOR_", integer_border ? "FLOAT" : "INT", " one.");
    }
  }

  Commands& cmd_;
  const Pipeline& pipeline_;
  bool skips_optional_ = false;
  std::size_t skipped_ = 0;
  SmallVector<Info, 8> infos_;
  SmallVector<VkWriteDescriptorSet, 8> writes_;
  SmallVector<VkDescriptorSet, 4> sets_;
};

}  // namespace scoria::detail
