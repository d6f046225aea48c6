#pragma once

#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <type_traits>

#include <scoria/command/queue.hpp>
#include <scoria/detail/fft/linkage.hpp>
#include <scoria/fft/callbacks.hpp>
#include <scoria/fft/helpers.hpp>
#include <scoria/fft/options.hpp>
#include <scoria/fft/tuning.hpp>
#include <scoria/memory/buffer.hpp>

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

struct ConvolutionPlans;

/// A convolution on bytes.
class UntypedConvolution {
 public:
  UntypedConvolution(const Device& device, std::uint32_t number_bytes, bool is_complex,
                     const ConvolutionOptions& options, const FftCallbacks& callbacks, const FftTuning& tuning);

  void transform_kernel(Commands& cmd, const Span<const std::byte>& kernel, const Span<std::byte>& spectrum) const;
  void record(Commands& cmd, const Span<const std::byte>& signal, const Span<const std::byte>& spectrum,
              const Span<std::byte>& output, const FftCallOptions& options) const;

  [[nodiscard]] const Shape& output_shape() const noexcept;
  [[nodiscard]] std::size_t output_size() const;
  [[nodiscard]] std::size_t factor_count() const;
  [[nodiscard]] std::size_t scratch_bytes() const noexcept;
  [[nodiscard]] const FftTuning& tuning() const noexcept;

 private:
  std::shared_ptr<const ConvolutionPlans> plans_;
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

  Convolution(const Device& device, const ConvolutionOptions& options, const FftTuning& tuning = {})
      : Convolution(device, options, {}, tuning) {}
  /// The callbacks run on the signal and the output. A template only so that a last argument of `{}` means the tuning.
  template <class = void>
  Convolution(const Device& device, const ConvolutionOptions& options, const FftCallbacks& callbacks,
              const FftTuning& tuning = {})
      : convolution_(device, sizeof(Number), !std::same_as<Number, T>, options, callbacks, tuning) {}
  Convolution(const Convolution&) = default;
  Convolution& operator=(const Convolution&) = default;

  /// Records the transform of `kernel`. The result serves any number of later calls, of any plan with the same shapes
  /// and mode.
  [[nodiscard]] Buffer<Factor> transform_kernel(Commands& cmd, const Span<const T>& kernel) const {
    Buffer<Factor> spectrum(cmd.device(), convolution_.factor_count(), {.name = "kernel spectrum"});
    convolution_.transform_kernel(cmd, kernel.template as<std::byte>(), spectrum.template as<std::byte>());
    return spectrum;
  }

  /// `output` may be `signal` itself if they have one shape, and may not overlap it otherwise.
  void operator()(Commands& cmd, const Span<const T>& signal, const Span<const Factor>& kernel_spectrum,
                  const Span<T>& output, const FftCallOptions& options = {}) const {
    convolution_.record(cmd, signal.template as<std::byte>(), kernel_spectrum.template as<std::byte>(),
                        output.template as<std::byte>(), options);
  }

  [[nodiscard]] const Shape& output_shape() const noexcept { return convolution_.output_shape(); }
  /// For the whole batch.
  [[nodiscard]] std::size_t output_size() const { return convolution_.output_size(); }
  /// What a call needs, for spans that are aligned to their elements' size.
  [[nodiscard]] std::size_t scratch_bytes() const noexcept { return convolution_.scratch_bytes(); }
  [[nodiscard]] const FftTuning& tuning() const noexcept { return convolution_.tuning(); }

 private:
  detail::UntypedConvolution convolution_;
};

}  // namespace scoria

#if SCORIA_DETAIL_FFT_WITH_DEFINITIONS
#include <scoria/detail/fft/convolution.ipp>
#endif
