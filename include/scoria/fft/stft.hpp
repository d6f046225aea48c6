#pragma once

#include <complex>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>

#include <scoria/command/commands.hpp>
#include <scoria/detail/fft/linkage.hpp>
#include <scoria/dispatch/argument.hpp>
#include <scoria/fft/options.hpp>
#include <scoria/fft/tuning.hpp>

namespace scoria {

namespace detail {

class StftPlans;

/// A short-time transform on spans without their types.
class UntypedStft {
 public:
  UntypedStft(const Device& device, std::uint32_t number_bytes, const StftOptions& options, const FftTuning& tuning);

  void forward(Commands& cmd, const Argument& samples, const Argument& window, const Argument& output,
               const StftCallOptions& options) const;
  void inverse(Commands& cmd, const Argument& spectrum, const Argument& window, const Argument& samples,
               const StftCallOptions& options) const;
  void prepare() const;

  [[nodiscard]] std::size_t frame_count(std::size_t samples) const;
  [[nodiscard]] std::size_t bin_count() const noexcept;
  [[nodiscard]] std::size_t spectrum_size(std::size_t samples) const;
  [[nodiscard]] std::size_t scratch_bytes() const;
  [[nodiscard]] std::size_t inverse_scratch_bytes(std::size_t elements) const;
  [[nodiscard]] const FftTuning& tuning() const noexcept;

 private:
  std::shared_ptr<StftPlans> plans_;
};

}  // namespace detail

/// The short-time Fourier transform of real samples: `torch.stft` and `torch.istft`. A spectrum is channels x frames x
/// bins. A window has up to `length` elements, and a shorter one is centred in the frame. Samples of `int16_t` are
/// divided by 32768. Copies share the plans, which any number of threads may record at once.
template <class T>
requires std::same_as<T, float> || std::same_as<T, double>
class Stft {
 public:
  Stft(const Device& device, const StftOptions& options, const FftTuning& tuning = {})
      : stft_(device, sizeof(T), options, tuning) {}
  Stft(const Stft&) = default;
  Stft& operator=(const Stft&) = default;

  /// The output needs at least `spectrum_size(samples.size())` elements, and overlaps no input.
  void forward(Commands& cmd, const Span<const T>& samples, const Span<const T>& window,
               const Span<std::complex<T>>& spectrum, const StftCallOptions& options = {}) const {
    stft_.forward(cmd, samples, window, spectrum, options);
  }
  void forward(Commands& cmd, const Span<const std::int16_t>& samples, const Span<const T>& window,
               const Span<std::complex<T>>& spectrum, const StftCallOptions& options = {}) const {
    stft_.forward(cmd, samples, window, spectrum, options);
  }

  /// The squared magnitudes of `forward`.
  void power(Commands& cmd, const Span<const T>& samples, const Span<const T>& window, const Span<T>& powers,
             const StftCallOptions& options = {}) const {
    stft_.forward(cmd, samples, window, powers, options);
  }
  void power(Commands& cmd, const Span<const std::int16_t>& samples, const Span<const T>& window, const Span<T>& powers,
             const StftCallOptions& options = {}) const {
    stft_.forward(cmd, samples, window, powers, options);
  }

  /// Overlap-add of all frames of `spectrum`, to fill `samples`. A hop above the window's length is refused. A sample
  /// that no window reaches, or only with zeros, becomes 0.
  void inverse(Commands& cmd, const Span<const std::complex<T>>& spectrum, const Span<const T>& window,
               const Span<T>& samples, const StftCallOptions& options = {}) const {
    stft_.inverse(cmd, spectrum, window, samples, options);
  }

  /// The first call of each kind plans it, which may use the device's first queue. This plans them all now.
  void prepare() const { stft_.prepare(); }

  /// `samples` counts those of all channels. The frames are those of one.
  [[nodiscard]] std::size_t frame_count(Length samples) const { return stft_.frame_count(samples); }
  [[nodiscard]] std::size_t bin_count() const noexcept { return stft_.bin_count(); }
  [[nodiscard]] std::size_t spectrum_size(Length samples) const { return stft_.spectrum_size(samples); }
  /// For `forward` and `power`, whatever the number of samples.
  [[nodiscard]] std::size_t scratch_bytes() const { return stft_.scratch_bytes(); }
  /// For a spectrum of `elements`.
  [[nodiscard]] std::size_t inverse_scratch_bytes(Length elements) const {
    return stft_.inverse_scratch_bytes(elements);
  }
  [[nodiscard]] const FftTuning& tuning() const noexcept { return stft_.tuning(); }

 private:
  detail::UntypedStft stft_;
};

}  // namespace scoria

#if SCORIA_DETAIL_FFT_WITH_DEFINITIONS
#include <scoria/detail/fft/stft.ipp>
#endif
