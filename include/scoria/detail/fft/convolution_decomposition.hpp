#pragma once

#include <algorithm>
#include <bit>
#include <cstddef>
#include <cstdint>

#include <scoria/detail/fft/decomposition.hpp>
#include <scoria/detail/fft/factoring.hpp>

namespace scoria::detail {

/// A convolution's arrays. Each is a window on the padded shape that is transformed.
class ConvolutionDecomposer {
 public:
  ConvolutionDecomposer(const ConvolutionOptions& options, std::uint32_t number_bytes, bool is_complex)
      : correlate_(options.correlate), signal_(make_array(number_bytes, is_complex, options.shape, options.batch)) {
    const Shape& kernel = options.kernel_shape.empty() ? options.shape : options.kernel_shape;
    kernel_ = make_array(number_bytes, is_complex, kernel, 1);
    check_kernel(options, kernel);
    Shape padded;
    for (std::size_t i = 0; i < kernel.size(); ++i) {
      const std::size_t full = options.shape[i] + kernel[i] - 1;
      padded.push_back(options.mode == ConvolutionMode::circular ? options.shape[i] : Length(padded_length(full)));
      output_shape_.push_back(options.mode == ConvolutionMode::full ? full
                              : options.mode == ConvolutionMode::valid
                                  ? full - 2 * (std::min<std::size_t>(options.shape[i], kernel[i]) - 1)
                                  : std::size_t{options.shape[i]});
    }
    output_ = make_array(number_bytes, is_complex, output_shape_, options.batch);
    for (std::size_t i = 0; i < kernel.size(); ++i) {
      signal_.axes[i + 1].size = kernel_.axes[i + 1].size = output_.axes[i + 1].size = padded[i];
      if (options.mode == ConvolutionMode::circular) continue;
      // A correlation's negative lags would wrap round to the end.
      if (correlate_) signal_.axes[i + 1].first = kernel[i] - 1;
      output_.axes[i + 1].first = (options.shape[i] + kernel[i] - 1 - output_shape_[i]) / 2;
    }
    spectrum_ =
        make_array((std::max)(number_bytes, 4U), true, is_complex ? padded : spectrum_shape(padded), options.batch);
    works_in_place_ = output_shape_ == options.shape;
  }

  [[nodiscard]] const Shape& output_shape() const noexcept { return output_shape_; }

  /// From the kernel to the factors that multiply a signal's spectrum.
  [[nodiscard]] Decomposition for_kernel() const {
    Decomposition decomposition{kernel_, spectrum_.with_batch(1)};
    for (std::size_t axis = rank(); axis > 0; --axis)
      add_forward(decomposition, axis, FftBuffer::target, decomposition.target);
    return decomposition;
  }

  /// Whether it is worth trying the forward transform, the product and the inverse of the first axis in one shader.
  [[nodiscard]] bool may_fuse() const {
    const std::uint64_t length = spectrum_.axes[1].size;
    return !is_real_axis(1) && length > 1 && is_smooth(length, largest_radix_prime);
  }

  [[nodiscard]] Decomposition for_signal(bool fused) const {
    Decomposition decomposition{signal_, output_, works_in_place_};
    for (std::size_t axis = rank(); axis > 1; --axis) add_forward(decomposition, axis, FftBuffer::scratch, spectrum_);
    if (!fused) add_forward(decomposition, 1, FftBuffer::scratch, spectrum_).problem.multiplies = true;
    for (std::size_t axis = 1; axis <= rank(); ++axis) {
      const double scale = 1 / static_cast<double>(signal_.axes[axis].size);
      const FftBuffer to = axis == rank() ? FftBuffer::target : FftBuffer::scratch;
      const FftArray& array = axis == rank() ? output_ : spectrum_;
      if (is_real_axis(axis)) {
        add_axis_to_real(decomposition, axis, scale);
      } else if (fused && axis == 1) {
        decomposition.add(FftKind::convolution, axis, to, array, {});
      } else {
        decomposition.add(FftKind::complex, axis, to, array, {scale, true, true});
      }
    }
    // Here rather than in the kernel's spectrum, so that one spectrum serves a convolution and a correlation.
    decomposition.transforms[rank() - 1].problem.correlates = correlate_;
    return decomposition;
  }

 private:
  static void check_kernel(const ConvolutionOptions& options, const Shape& kernel) {
    bool is_shorter = kernel.size() == options.shape.size();
    bool is_longer = is_shorter;
    bool suits = is_shorter;
    for (std::size_t i = 0; suits && i < kernel.size(); ++i) {
      is_shorter = is_shorter && kernel[i] <= options.shape[i];
      is_longer = is_longer && kernel[i] >= options.shape[i];
    }
    if (options.mode == ConvolutionMode::circular) suits = is_shorter;
    if (options.mode == ConvolutionMode::valid) suits = is_shorter || is_longer;
    if (!suits) {
      fail(ErrorKind::invalid_argument, "Convolution: a kernel of ", shape_text(kernel), " does not suit a signal of ",
           shape_text(options.shape), ". It needs as many axes. For the mode circular it must fit inside the signal, ",
           "and for valid one of them must fit inside the other.");
    }
  }

  /// A power of two is worth a little more padding.
  static std::size_t padded_length(std::size_t length) {
    const std::size_t fast = next_fast_length(length);
    return std::bit_ceil(fast) - fast <= fast / 8 ? std::bit_ceil(fast) : fast;
  }

  [[nodiscard]] std::size_t rank() const noexcept { return signal_.axes.size() - 1; }
  [[nodiscard]] bool is_real_axis(std::size_t axis) const noexcept { return !signal_.is_complex && axis == rank(); }

  AxisTransform& add_forward(Decomposition& decomposition, std::size_t axis, FftBuffer to,
                             const FftArray& array) const {
    return decomposition.add(is_real_axis(axis) ? FftKind::real_to_complex : FftKind::complex, axis, to, array, {});
  }

  bool correlate_;
  bool works_in_place_ = false;
  Shape output_shape_;
  FftArray signal_;
  FftArray kernel_;
  FftArray output_;
  FftArray spectrum_;
};

}  // namespace scoria::detail
