#pragma once

#include <memory>
#include <span>
#include <utility>

#include <scoria/kernel/dispatch.hpp>

namespace scoria {

template <class T>
concept DispatchSize = std::same_as<T, Threads> || std::same_as<T, Groups> || std::same_as<T, Indirect> ||
    std::same_as<T, IndirectThreads>;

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
  [[nodiscard]] VkPipelineLayout layout() const noexcept { return pipeline_->layout.get(); }
  [[nodiscard]] const Reflection& reflection() const noexcept { return pipeline_->reflection; }

  /// Each buffer, image or sampler takes the next binding, or the next element of an array of them. The other arguments
  /// make up the push constants, in order and each at its own alignment; `reads`, `writes` and `updates` stand there
  /// for a range's 8-byte address.
  template <DispatchSize Size, KernelArgument... Arguments>
  void operator()(Commands& cmd, const Size& size, const Arguments&... arguments) const {
    cmd.check_computes(pipeline_->name, device_);
    detail::Dispatch dispatch(cmd, *pipeline_, arguments...);
    cmd.retain(pipeline_);
    dispatch.run(size);
  }

 private:
  Device device_;
  std::shared_ptr<const detail::Pipeline> pipeline_;
};

}  // namespace scoria
