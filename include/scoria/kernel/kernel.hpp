#pragma once

#include <concepts>
#include <cstdint>
#include <memory>
#include <span>

#include <scoria/command/commands.hpp>
#include <scoria/detail/core/function_ref.hpp>
#include <scoria/detail/core/linkage.hpp>
#include <scoria/kernel/arguments.hpp>
#include <scoria/kernel/grid.hpp>
#include <scoria/pipeline/kernel_options.hpp>
#include <scoria/pipeline/reflection.hpp>

namespace scoria {

namespace detail {
class Pipeline;
}

template <class T>
concept DispatchSize = std::same_as<T, Threads> || std::same_as<T, Groups> || std::same_as<T, Indirect> ||
    std::same_as<T, IndirectThreads> || std::same_as<T, Elements>;

/// A compute shader, called like a function. Any number of threads may record it at once.
class Kernel {
 public:
  Kernel(const Device& device, std::span<const std::uint32_t> spirv, const KernelOptions& options = {});
  Kernel(const Kernel&) = default;
  Kernel& operator=(Kernel other) noexcept;

  [[nodiscard]] const Device& device() const noexcept { return device_; }
  [[nodiscard]] VkPipeline handle() const noexcept;
  [[nodiscard]] VkPipelineLayout layout() const noexcept;
  [[nodiscard]] const Reflection& reflection() const noexcept;

  /// Each buffer, image or sampler takes the next binding, or the next element of an array of them. The other arguments
  /// make up the push constants, in order, and numbers convert to their members' types; `reads`, `writes` and
  /// `updates` stand there for a range's 8-byte address.
  template <DispatchSize Size, KernelArgument... Arguments>
  void operator()(Commands& cmd, const Size& size, const Arguments&... arguments) const {
    record(cmd, size, [&](detail::Arguments& list) { list.take(arguments...); });
  }

 private:
  using AddArguments = detail::FunctionRef<detail::Arguments&>;

  void record(Commands& cmd, const Threads& size, AddArguments add) const;
  void record(Commands& cmd, const Groups& size, AddArguments add) const;
  void record(Commands& cmd, const Indirect& size, AddArguments add) const;
  void record(Commands& cmd, const IndirectThreads& size, AddArguments add) const;
  void record(Commands& cmd, const Elements& size, AddArguments add) const;

  Device device_;
  std::shared_ptr<const detail::Pipeline> pipeline_;
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/kernel/kernel.ipp>
#endif
