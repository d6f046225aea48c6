#pragma once

#include <complex>
#include <concepts>
#include <cstddef>
#include <memory>
#include <type_traits>

#include <scoria/detail/fft/convolution_route.hpp>
#include <scoria/detail/fft/plan.hpp>

namespace scoria {
namespace detail {

template <class T>
struct NumberOf {
  using Type = T;
};
template <class T>
struct NumberOf<std::complex<T>> {
  using Type = T;
};

struct ConvolutionPlans {
  ConvolutionPlans(FftPlanner planner, const ConvolutionRoutes& routes)
      : output_shape(routes.output_shape()),
        kernel(planner, routes.for_kernel(), "Convolution::transform_kernel"),
        signal(plan_signal(planner, routes)) {}

  static FftPlan plan_signal(FftPlanner& planner, const ConvolutionRoutes& routes) {
    try {
      if (routes.may_fuse()) return {planner, routes.for_signal(true), "Convolution"};
    } catch (const Error& error) {
      // For some lengths VkFFT writes a fused shader that does not compile.
      if (!is_unsuited(error)) throw;
    }
    return {planner, routes.for_signal(false), "Convolution"};
  }

  Shape output_shape;
  FftPlan kernel;
  FftPlan signal;
};

}  // namespace detail

/// `half`, `float` or `double`, or a `std::complex` of one.
template <class T>
concept FftElement = FftNumber<typename detail::NumberOf<T>::Type>;

/// Convolves or correlates a batch of dense arrays with one kernel. Copies share the plan, which any number of threads
/// may record at once.
template <FftElement T>
class Convolution {
  using Number = typename detail::NumberOf<T>::Type;

 public:
  /// An element of a kernel's spectrum.
  using Factor = std::complex<std::conditional_t<std::same_as<Number, double>, double, float>>;

  Convolution(const Device& device, const ConvolutionOptions& options)
      : plans_(std::make_shared<const detail::ConvolutionPlans>(
            detail::FftPlanner(device, options.planning),
            detail::ConvolutionRoutes(options, sizeof(Number), !std::same_as<Number, T>))) {}
  Convolution(const Convolution&) = default;
  Convolution& operator=(const Convolution&) = default;

  /// Records the transform of `kernel`. The result serves any number of later calls.
  [[nodiscard]] Buffer<Factor> transform_kernel(Commands& cmd, const Span<const T>& kernel) const {
    Buffer<Factor> spectrum(cmd.device(), factor_count(), {.name = "kernel spectrum"});
    plans_->kernel(cmd, kernel.template as<std::byte>(), spectrum.template as<std::byte>());
    return spectrum;
  }

  /// `output` may be `signal` itself if they have one shape, and may not overlap it otherwise.
  void operator()(Commands& cmd, const Span<const T>& signal, const Span<const Factor>& kernel_spectrum,
                  const Span<T>& output) const {
    if (kernel_spectrum.size() != factor_count()) {
      detail::fail(ErrorKind::invalid_argument, "Convolution: the kernel's spectrum has ", kernel_spectrum.size(),
                   " elements, but the plan needs ", factor_count(), ". Make it with this plan's transform_kernel.");
    }
    plans_->signal(cmd, signal.template as<std::byte>(), output.template as<std::byte>(),
                   kernel_spectrum.template as<std::byte>());
  }

  [[nodiscard]] const Shape& output_shape() const noexcept { return plans_->output_shape; }
  /// For the whole batch.
  [[nodiscard]] std::size_t output_size() const {
    return static_cast<std::size_t>(plans_->signal.route().target.extent());
  }
  /// What a call takes from its list, for spans that are aligned to their elements' size.
  [[nodiscard]] std::size_t scratch_bytes() const noexcept { return plans_->signal.scratch_bytes(); }

 private:
  [[nodiscard]] std::size_t factor_count() const {
    return static_cast<std::size_t>(plans_->kernel.route().target.extent());
  }

  std::shared_ptr<const detail::ConvolutionPlans> plans_;
};

}  // namespace scoria
