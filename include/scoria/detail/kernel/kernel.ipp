#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <span>
#include <utility>

#include <scoria/detail/core/shared.hpp>
#include <scoria/detail/kernel/dispatch.hpp>
#include <scoria/kernel/kernel.hpp>

namespace scoria {

namespace detail {

template <DispatchSize Size>
void record_dispatch(Commands& cmd, const Device& device, const std::shared_ptr<const Pipeline>& pipeline,
                     const Size& size, FunctionRef<Arguments&> add) {
  cmd.check_computes(pipeline->name, device);
  Dispatch dispatch(cmd, *pipeline);
  if constexpr (std::derived_from<Size, Grid>) {
    dispatch.descriptors().runs = size.counts[0] != 0 && size.counts[1] != 0 && size.counts[2] != 0;
  } else if constexpr (std::same_as<Size, Elements>) {
    dispatch.descriptors().runs = size.most() != 0;
  }
  Arguments arguments(dispatch);
  add(arguments);
  dispatch.end_arguments();
  cmd.retain(pipeline);
  dispatch.run(size);
}

}  // namespace detail

SCORIA_DETAIL_INLINE Kernel::Kernel(const Device& device, std::span<const std::uint32_t> spirv,
                                    const KernelOptions& options)
    : device_(device), pipeline_(detail::new_shared<const detail::Pipeline>(device.state(), spirv, options)) {}

SCORIA_DETAIL_INLINE Kernel& Kernel::operator=(Kernel other) noexcept {
  std::swap(device_, other.device_);
  std::swap(pipeline_, other.pipeline_);
  return *this;
}

SCORIA_DETAIL_INLINE VkPipeline Kernel::handle() const noexcept { return pipeline_->pipeline.get(); }

SCORIA_DETAIL_INLINE VkPipelineLayout Kernel::layout() const noexcept { return pipeline_->layout.get(); }

SCORIA_DETAIL_INLINE const Reflection& Kernel::reflection() const noexcept { return pipeline_->reflection; }

SCORIA_DETAIL_INLINE void Kernel::record(Commands& cmd, const Threads& size, AddArguments add) const {
  detail::record_dispatch(cmd, device_, pipeline_, size, add);
}

SCORIA_DETAIL_INLINE void Kernel::record(Commands& cmd, const Groups& size, AddArguments add) const {
  detail::record_dispatch(cmd, device_, pipeline_, size, add);
}

SCORIA_DETAIL_INLINE void Kernel::record(Commands& cmd, const Indirect& size, AddArguments add) const {
  detail::record_dispatch(cmd, device_, pipeline_, size, add);
}

SCORIA_DETAIL_INLINE void Kernel::record(Commands& cmd, const IndirectThreads& size, AddArguments add) const {
  detail::record_dispatch(cmd, device_, pipeline_, size, add);
}

SCORIA_DETAIL_INLINE void Kernel::record(Commands& cmd, const Elements& size, AddArguments add) const {
  detail::record_dispatch(cmd, device_, pipeline_, size, add);
}

}  // namespace scoria
