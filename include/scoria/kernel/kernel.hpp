#pragma once

#include <array>
#include <cstring>
#include <memory>
#include <span>
#include <type_traits>
#include <vector>

#include <scoria/command/commands.hpp>
#include <scoria/kernel/grid.hpp>
#include <scoria/pipeline/pipeline.hpp>

namespace scoria {
namespace detail {

/// An argument of a kernel without its type.
struct Argument {
  enum class Kind { binding, address, value };
  Kind kind;
  BufferAccess buffer = {};  ///< For a binding, `access` is the most that its type allows.
  std::span<const std::byte> value = {};
  std::size_t alignment = 1;
};

template <DeviceRange R>
[[nodiscard]] Argument make_argument(const R& range) noexcept {
  return {Argument::Kind::binding, {range.bytes(), WritableRange<R> ? Access::read_write : Access::read}};
}
[[nodiscard]] inline Argument make_argument(const BufferAccess& access) noexcept {
  return {Argument::Kind::address, access};
}
template <Element T>
requires(!DeviceRange<T> && !std::is_pointer_v<T>) [[nodiscard]] Argument make_argument(const T& value) noexcept {
  return {Argument::Kind::value, {}, std::as_bytes(std::span(&value, 1)), alignof(T)};
}

/// One dispatch: checks its arguments against the pipeline, then records it.
class Dispatch {
 public:
  Dispatch(Commands& cmd, const Pipeline& pipeline, std::span<const Argument> arguments)
      : cmd_(cmd), pipeline_(pipeline), limits_(cmd.device().info().limits) {
    for (const Argument& argument : arguments) {
      if (argument.kind == Argument::Kind::binding) {
        add_binding(argument.buffer);
      } else if (argument.kind == Argument::Kind::address) {
        add_address(argument.buffer);
      } else {
        push(argument.value, argument.alignment);
      }
    }
    const Reflection& shader = pipeline.reflection;
    if (buffers_.size() != shader.bindings.size()) {
      refuse("it has ", shader.bindings.size(), " bindings, but ", buffers_.size(), " buffers were given.");
    }
    if (push_.size() < shader.push_constant_bytes || push_.size() > round_up(shader.push_constant_bytes, 16)) {
      refuse("its push constants take ", shader.push_constant_bytes, " bytes, but ", push_.size(), " were given.");
    }
  }

  void run(const Threads& threads) {
    const auto& local = pipeline_.reflection.local_size;
    run(Groups{divide_up(threads.counts[0], local[0]), divide_up(threads.counts[1], local[1]),
               divide_up(threads.counts[2], local[2])});
  }

  void run(const Groups& groups) {
    const auto& n = groups.counts;
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (n[axis] > limits_.maxComputeWorkGroupCount[axis]) {
        pipeline_.refuse(ErrorKind::unsupported, n[axis],
                         " workgroups on one axis were asked for, but the device allows ",
                         limits_.maxComputeWorkGroupCount[axis], ". Spread them over more axes or dispatches.");
      }
    }
    if (n[0] == 0 || n[1] == 0 || n[2] == 0) return;
    record([&](VkCommandBuffer buffer) { vk().vkCmdDispatch(buffer, n[0], n[1], n[2]); });
  }

  void run(const Indirect& indirect) {
    const ByteRange range = indirect.groups.bytes();
    if (indirect.groups.size() != 3) refuse("Indirect needs 3 words, but ", indirect.groups.size(), " were given.");
    cmd_.check_usable(pipeline_.name, range, VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT);
    accesses_.push_back({range, Access::read, Stage::indirect});
    record([&](VkCommandBuffer buffer) { vk().vkCmdDispatchIndirect(buffer, range.handle(), range.offset); });
  }

 private:
  [[nodiscard]] const DeviceFunctions& vk() const noexcept { return cmd_.device().functions(); }

  template <class... Parts>
  [[noreturn]] void refuse(const Parts&... parts) const {
    pipeline_.refuse(ErrorKind::invalid_argument, parts...);
  }

  void add_binding(const BufferAccess& given) {
    const ByteRange& range = given.range;
    buffers_.push_back({range.handle(), range.offset, range.size});
    if (buffers_.size() > pipeline_.reflection.bindings.size()) return;
    const ShaderBinding& binding = pipeline_.reflection.bindings[buffers_.size() - 1];
    const auto unless = [&](bool fine, const auto&... parts) {
      if (!fine) refuse("binding ", binding.binding, " (", binding.name, ") ", parts...);
    };
    unless(binding.type == VK_DESCRIPTOR_TYPE_STORAGE_BUFFER && binding.count == 1, "is not one storage buffer.");
    unless(!is_write(binding.access) || is_write(given.access), "is written, but its argument is a span of const.");
    unless(range.size != 0, "was given an empty range.");
    unless(range.size <= limits_.maxStorageBufferRange, "was given ", range.size,
           " bytes, but the device binds at most ", limits_.maxStorageBufferRange, ". Pass it by address.");
    unless(range.offset % limits_.minStorageBufferOffsetAlignment == 0, "was given offset ", range.offset,
           ", but the device needs a multiple of ", limits_.minStorageBufferOffsetAlignment, ". Pass it by address.");
    cmd_.check_usable(pipeline_.name, range, VK_BUFFER_USAGE_STORAGE_BUFFER_BIT);
    accesses_.push_back({range, binding.access});
  }

  void add_address(const BufferAccess& given) {
    cmd_.check_usable(pipeline_.name, given.range);
    const VkDeviceAddress address = given.range.address();
    push(std::as_bytes(std::span(&address, 1)), sizeof address);
    accesses_.push_back(given);
  }

  void push(std::span<const std::byte> bytes, std::size_t alignment) {
    push_.resize(round_up(push_.size(), alignment));
    push_.insert(push_.end(), bytes.begin(), bytes.end());
  }

  [[nodiscard]] std::vector<VkDescriptorSet> write_sets() const {
    std::vector<VkDescriptorSet> sets;
    for (const Pipeline::Set& set : pipeline_.sets)
      sets.push_back(cmd_.allocate_descriptor_set(set.layout.get(), set.sizes));
    for (std::size_t i = 0; i < buffers_.size(); ++i) {
      const ShaderBinding& binding = pipeline_.reflection.bindings[i];
      VkWriteDescriptorSet write{};
      write.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET;
      write.dstSet = sets[binding.set];
      write.dstBinding = binding.binding;
      write.descriptorCount = 1;
      write.descriptorType = binding.type;
      write.pBufferInfo = &buffers_[i];
      vk().vkUpdateDescriptorSets(cmd_.device().handle(), 1, &write, 0, nullptr);
    }
    return sets;
  }

  template <class Launch>
  void record(Launch launch) {
    const std::vector<VkDescriptorSet> sets = write_sets();
    cmd_.declare(pipeline_.name, accesses_, [&](VkCommandBuffer buffer) {
      VkPipelineLayout layout = pipeline_.layout.get();
      vk().vkCmdBindPipeline(buffer, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline_.pipeline.get());
      if (!sets.empty()) {
        vk().vkCmdBindDescriptorSets(buffer, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0,
                                     static_cast<std::uint32_t>(sets.size()), sets.data(), 0, nullptr);
      }
      if (const std::uint32_t bytes = pipeline_.reflection.push_constant_bytes; bytes != 0) {
        vk().vkCmdPushConstants(buffer, layout, VK_SHADER_STAGE_COMPUTE_BIT, 0, bytes, push_.data());
      }
      launch(buffer);
    });
  }

  Commands& cmd_;
  const Pipeline& pipeline_;
  const VkPhysicalDeviceLimits& limits_;
  std::vector<BufferAccess> accesses_;
  std::vector<VkDescriptorBufferInfo> buffers_;
  std::vector<std::byte> push_;
};

}  // namespace detail

template <class T>
concept DispatchSize = std::same_as<T, Threads> || std::same_as<T, Groups> || std::same_as<T, Indirect>;

/// A compute shader, called like a function. Any number of threads may record it at once.
class Kernel {
 public:
  Kernel(const Device& device, std::span<const std::uint32_t> spirv, const KernelOptions& options = {})
      : device_(device), pipeline_(std::make_shared<const detail::Pipeline>(device.state(), spirv, options)) {}
  Kernel(const Kernel&) = default;
  Kernel& operator=(Kernel other) noexcept {
    std::swap(device_, other.device_);
    std::swap(pipeline_, other.pipeline_);
    return *this;
  }

  [[nodiscard]] const Device& device() const noexcept { return device_; }
  [[nodiscard]] VkPipeline handle() const noexcept { return pipeline_->pipeline.get(); }
  [[nodiscard]] const Reflection& reflection() const noexcept { return pipeline_->reflection; }

  /// Each Buffer or Span takes the next binding. The other arguments make up the push constants, in order and each at
  /// its own alignment; `reads`, `writes` and `updates` stand there for a range's 8-byte address.
  template <DispatchSize Size, class... Arguments>
  void operator()(Commands& cmd, const Size& size, const Arguments&... arguments) const {
    const std::array<detail::Argument, sizeof...(Arguments)> erased{detail::make_argument(arguments)...};
    cmd.check_computes(pipeline_->name, device_);
    detail::Dispatch dispatch(cmd, *pipeline_, erased);
    cmd.retain(pipeline_);
    dispatch.run(size);
  }

 private:
  Device device_;
  std::shared_ptr<const detail::Pipeline> pipeline_;
};

}  // namespace scoria
