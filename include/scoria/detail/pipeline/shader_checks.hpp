#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>

#include <scoria/detail/core/size.hpp>
#include <scoria/detail/device/state.hpp>
#include <scoria/detail/pipeline/capabilities.hpp>
#include <scoria/pipeline/kernel_options.hpp>
#include <scoria/pipeline/reflection.hpp>

namespace scoria::detail {

/// "binding 1 (y)", with the set if it is not 0.
[[nodiscard]] inline std::string describe(const ShaderBinding& binding) {
  return concat("binding ", binding.binding, binding.set != 0 ? concat(" of set ", binding.set) : "",
                binding.name.empty() ? "" : concat(" (", binding.name, ")"));
}

/// Refuses, before the driver sees it, a shader that the device cannot run or that the options do not fit.
class ShaderChecks {
 public:
  ShaderChecks(const DeviceState& device, const Reflection& shader, const KernelOptions& options) noexcept
      : device_(device), info_(device.info()), shader_(shader), options_(options) {}

  void run() const {
    for (const SpecializationConstant& constant : options_.constants) check_constant(constant);
    check_version();
    if (const std::string fault = Capabilities(device_).fault(shader_); !fault.empty())
      refuse(ErrorKind::unsupported, fault);
    for (const ShaderBinding& binding : shader_.bindings) check_binding(binding);
    check_workgroup();
    check_layout();
    check_subgroups();
  }

 private:
  template <class... Parts>
  [[noreturn]] void refuse(ErrorKind kind, const Parts&... parts) const {
    fail_with(kind, {"Kernel \"", options_.name, "\": ", parts...});
  }

  void at_most(std::string_view what, std::uint64_t value, std::uint64_t limit) const {
    if (value > limit) refuse(ErrorKind::unsupported, what, " is ", value, ", but the device allows ", limit, ".");
  }

  void need(Feature feature, std::string_view user) const {
    if (!device_.features.contains(feature)) refuse(ErrorKind::unsupported, user, " ", missing_feature(info_, feature));
  }

  static std::string describe_number(std::uint32_t bytes, ScalarKind kind) {
    if (kind == ScalarKind::boolean) return "a bool";
    return concat(kind == ScalarKind::floating ? "a float" : "an integer", " of ", bytes, " bytes");
  }

  void check_constant(const SpecializationConstant& given) const {
    const ShaderConstant* found = nullptr;
    for (const ShaderConstant& declared : shader_.constants) {
      if (declared.id == given.id) found = &declared;
    }
    if (found == nullptr) return;
    for (const SpecializationConstant& other : options_.constants) {
      if (other.id == given.id && &other != &given)
        refuse(ErrorKind::invalid_argument, "constant ", given.id, " is given twice.");
    }
    if (found->bytes != given.bytes || (found->kind == ScalarKind::floating) != (given.kind == ScalarKind::floating)) {
      // C++ has no 16-bit float, so its bits come as an integer.
      if (found->bytes == 2 && given.bytes == 2) return;
      refuse(ErrorKind::invalid_argument, "constant ", given.id, found->name.empty() ? "" : " (" + found->name + ")",
             " is ", describe_number(found->bytes, found->kind), ", but was given ",
             describe_number(given.bytes, given.kind), ". Cast the value.");
    }
  }

  void check_version() const {
    const std::uint32_t newest = info_.api_version >= VK_API_VERSION_1_3 ? 0x10600 : 0x10500;
    if (shader_.version > newest) {
      refuse(ErrorKind::unsupported, "it is SPIR-V ", shader_.version >> 16U, ".", shader_.version >> 8U & 0xFFU,
             ", but the device takes at most 1.", newest >> 8U & 0xFFU, ". Compile it for Vulkan 1.2.");
    }
  }

  void check_binding(const ShaderBinding& binding) const {
    const bool is_image = binding.type >= VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER &&
                          binding.type <= VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER;
    if (binding.type > VK_DESCRIPTOR_TYPE_STORAGE_BUFFER || (is_image && binding.image.rank == 0)) {
      refuse(ErrorKind::unsupported, describe(binding),
             " is a texel buffer, a cube, a multisampled image or an acceleration structure. Use a storage buffer or "
             "an image of 1, 2 or 3 dimensions.");
    }
    if (binding.count == 0) {
      refuse(ErrorKind::invalid_argument, describe(binding), " is an array without a length. Set array_length.");
    }
    if (binding.type == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER) {
      at_most("the size of " + describe(binding), binding.fixed_bytes, info_.limits.maxUniformBufferRange);
    }
  }

  void check_workgroup() const {
    if (shader_.local_size_by_id) need(Feature::maintenance4, "LocalSizeId");
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (shader_.local_size[axis] == 0) refuse(ErrorKind::invalid_argument, "a side of the workgroup is 0.");
      at_most("a side of the workgroup", shader_.local_size[axis], info_.limits.maxComputeWorkGroupSize[axis]);
    }
    at_most("the number of threads in a workgroup", threads(), info_.limits.maxComputeWorkGroupInvocations);
    at_most("the size of shared memory", shader_.shared_bytes, info_.limits.maxComputeSharedMemorySize);
  }

  [[nodiscard]] std::uint64_t threads() const noexcept {
    return std::uint64_t{shader_.local_size[0]} * shader_.local_size[1] * shader_.local_size[2];
  }

  [[nodiscard]] std::uint64_t descriptors(std::initializer_list<VkDescriptorType> types) const {
    std::uint64_t count = 0;
    for (const ShaderBinding& binding : shader_.bindings) {
      for (const VkDescriptorType type : types) count += type == binding.type ? binding.count : 0;
    }
    return count;
  }

  void check_layout() const {
    const VkPhysicalDeviceLimits& most = info_.limits;
    at_most("the size of the push constants", shader_.push_constant_bytes, most.maxPushConstantsSize);
    if (shader_.bindings.empty()) return;
    constexpr VkDescriptorType combined = VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
    at_most("the number of sets", shader_.bindings.back().set + 1ULL, most.maxBoundDescriptorSets);
    at_most("the number of storage buffers", descriptors({VK_DESCRIPTOR_TYPE_STORAGE_BUFFER}),
            most.maxPerStageDescriptorStorageBuffers);
    at_most("the number of uniform buffers", descriptors({VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER}),
            most.maxPerStageDescriptorUniformBuffers);
    at_most("the number of storage images", descriptors({VK_DESCRIPTOR_TYPE_STORAGE_IMAGE}),
            most.maxPerStageDescriptorStorageImages);
    at_most("the number of sampled images", descriptors({VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, combined}),
            most.maxPerStageDescriptorSampledImages);
    at_most("the number of samplers", descriptors({VK_DESCRIPTOR_TYPE_SAMPLER, combined}),
            most.maxPerStageDescriptorSamplers);
  }

  void check_subgroups() const {
    const std::uint32_t lanes = options_.subgroup_size;
    if (lanes != 0) {
      need(Feature::subgroup_size_control, "subgroup_size");
      if (!info_.can_require_subgroup_size || !std::has_single_bit(lanes) || lanes < info_.smallest_subgroup_size ||
          lanes > info_.largest_subgroup_size) {
        refuse(ErrorKind::unsupported, "the device cannot be made to run subgroups of ", lanes,
               info_.can_require_subgroup_size ? concat("; it allows powers of two from ", info_.smallest_subgroup_size,
                                                        " to ", info_.largest_subgroup_size)
                                               : "",
               ".");
      }
      at_most("the number of subgroups in a workgroup", divide_up(threads(), lanes), info_.most_required_subgroups);
    }
    if (!options_.full_subgroups) return;
    need(Feature::full_subgroups, "full_subgroups");
    if (const std::uint32_t size = lanes != 0 ? lanes : info_.subgroup_size; shader_.local_size[0] % size != 0) {
      refuse(ErrorKind::invalid_argument, "full_subgroups needs a local size in x that is a multiple of ", size,
             ", but it is ", shader_.local_size[0], ".");
    }
  }

  const DeviceState& device_;
  const DeviceInfo& info_;
  const Reflection& shader_;
  const KernelOptions& options_;
};

}  // namespace scoria::detail
