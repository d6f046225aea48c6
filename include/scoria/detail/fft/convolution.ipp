#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>

#include <scoria/detail/fft/convolution_decomposition.hpp>
#include <scoria/detail/fft/plan.hpp>
#include <scoria/fft/convolution.hpp>

namespace scoria::detail {

struct ConvolutionPlans {
  ConvolutionPlans(FftPlanner planner, const ConvolutionDecomposer& decomposer, const FftCallbacks& callbacks)
      : tuning(planner.tuning()),
        output_shape(decomposer.output_shape()),
        kernel(planner, decomposer.for_kernel(), "Convolution::transform_kernel"),
        signal(plan_signal(planner, decomposer, callbacks)) {}

  static FftPlan plan_signal(FftPlanner& planner, const ConvolutionDecomposer& decomposer,
                             const FftCallbacks& callbacks) {
    try {
      if (decomposer.may_fuse()) return {planner, decomposer.for_signal(true), "Convolution", callbacks};
    } catch (const Error& error) {
      // For some lengths VkFFT writes a fused shader that does not compile.
      if (!is_unsuited(error)) throw;
    }
    return {planner, decomposer.for_signal(false), "Convolution", callbacks};
  }

  FftTuning tuning;
  Shape output_shape;
  FftPlan kernel;
  FftPlan signal;
};

SCORIA_DETAIL_FFT_INLINE UntypedConvolution::UntypedConvolution(const Device& device, std::uint32_t number_bytes,
                                                                bool is_complex, const ConvolutionOptions& options,
                                                                const FftCallbacks& callbacks, const FftTuning& tuning)
    : plans_(std::make_shared<const ConvolutionPlans>(FftPlanner(device, options.planning, tuning),
                                                      ConvolutionDecomposer(options, number_bytes, is_complex),
                                                      callbacks)) {}

SCORIA_DETAIL_FFT_INLINE void UntypedConvolution::transform_kernel(Commands& cmd, const Span<const std::byte>& kernel,
                                                                   const Span<std::byte>& spectrum) const {
  plans_->kernel(cmd, kernel, spectrum, {});
}

SCORIA_DETAIL_FFT_INLINE void UntypedConvolution::record(Commands& cmd, const Span<const std::byte>& signal,
                                                         const Span<const std::byte>& spectrum,
                                                         const Span<std::byte>& output,
                                                         const FftCallOptions& options) const {
  const std::size_t given = spectrum.size() / plans_->kernel.decomposition().target.element_bytes();
  if (given != factor_count()) {
    fail(ErrorKind::invalid_argument, "Convolution: the kernel's spectrum has ", given,
         " elements, but the plan needs ", factor_count(), ". Make it with this plan's transform_kernel.");
  }
  plans_->signal(cmd, signal, output, options, spectrum);
}

SCORIA_DETAIL_FFT_INLINE const Shape& UntypedConvolution::output_shape() const noexcept { return plans_->output_shape; }

SCORIA_DETAIL_FFT_INLINE std::size_t UntypedConvolution::output_size() const {
  return static_cast<std::size_t>(plans_->signal.decomposition().target.extent());
}

SCORIA_DETAIL_FFT_INLINE std::size_t UntypedConvolution::factor_count() const {
  return static_cast<std::size_t>(plans_->kernel.decomposition().target.extent());
}

SCORIA_DETAIL_FFT_INLINE std::size_t UntypedConvolution::scratch_bytes() const noexcept {
  return plans_->signal.scratch_bytes();
}

SCORIA_DETAIL_FFT_INLINE const FftTuning& UntypedConvolution::tuning() const noexcept { return plans_->tuning; }

}  // namespace scoria::detail
