#pragma once

#include <complex>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <utility>

#include <scoria/command/commands.hpp>
#include <scoria/command/queue.hpp>
#include <scoria/detail/fft/linkage.hpp>
#include <scoria/fft/callbacks.hpp>
#include <scoria/fft/helpers.hpp>
#include <scoria/fft/options.hpp>
#include <scoria/fft/tuning.hpp>
#include <scoria/glsl.hpp>
#include <scoria/kernel/kernel.hpp>

namespace scoria {
namespace detail {

struct FftPlans;

enum class FftFamily { complex, real, dct, dst };

/// Both directions of a transform, on bytes.
class UntypedTransform {
 public:
  UntypedTransform(const Device& device, FftFamily family, TrigType type, std::uint32_t number_bytes,
                   const FftOptions& options, const FftCallbacks& on_forward, const FftCallbacks& on_inverse,
                   const FftTuning& tuning);

  void record(Commands& cmd, bool inverse, const Span<const std::byte>& source, const Span<std::byte>& target,
              const FftCallOptions& options) const;

  [[nodiscard]] std::size_t signal_size() const;
  [[nodiscard]] std::size_t spectrum_size() const;
  [[nodiscard]] std::size_t scratch_bytes() const noexcept;
  [[nodiscard]] const FftTuning& tuning() const noexcept;

 private:
  std::shared_ptr<const FftPlans> plans_;
};

/// What the transforms have in common. Copies share the plan, which any number of threads may record at once.
template <class Signal, class Spectrum>
class Transform {
 public:
  Transform(const Transform&) = default;
  Transform& operator=(const Transform&) = default;

  /// Leaves `signal` alone, unless `spectrum` starts at the same address. They may not overlap otherwise.
  void forward(Commands& cmd, const Span<const Signal>& signal, const Span<Spectrum>& spectrum,
               const FftCallOptions& options = {}) const {
    transform_.record(cmd, false, signal.template as<std::byte>(), spectrum.template as<std::byte>(), options);
  }
  /// Leaves `spectrum` alone, unless `signal` starts at the same address. They may not overlap otherwise.
  void inverse(Commands& cmd, const Span<const Spectrum>& spectrum, const Span<Signal>& signal,
               const FftCallOptions& options = {}) const {
    transform_.record(cmd, true, spectrum.template as<std::byte>(), signal.template as<std::byte>(), options);
  }

  /// In place. The two layouts must match; for a real signal that takes `padded_layout`.
  void forward(Commands& cmd, const Span<Signal>& data) const {
    transform_.record(cmd, false, data.template as<std::byte>(), data.template as<std::byte>(), {});
  }
  void inverse(Commands& cmd, const Span<Signal>& data) const {
    transform_.record(cmd, true, data.template as<std::byte>(), data.template as<std::byte>(), {});
  }

  /// The least number of elements for the whole batch. A span may be longer.
  [[nodiscard]] std::size_t signal_size() const { return transform_.signal_size(); }
  [[nodiscard]] std::size_t spectrum_size() const { return transform_.spectrum_size(); }

  /// The most that a call needs, for spans that are aligned to their elements' size.
  [[nodiscard]] std::size_t scratch_bytes() const noexcept { return transform_.scratch_bytes(); }
  [[nodiscard]] const FftTuning& tuning() const noexcept { return transform_.tuning(); }

 protected:
  explicit Transform(UntypedTransform transform) noexcept : transform_(std::move(transform)) {}
  ~Transform() = default;

 private:
  UntypedTransform transform_;
};

}  // namespace detail

// Each constructor with callbacks is a template only so that a last argument of `{}` means the tuning.

/// Complex to complex: NumPy's `fftn` and `ifftn`.
template <FftNumber T>
class Fft : public detail::Transform<std::complex<T>, std::complex<T>> {
 public:
  Fft(const Device& device, const FftOptions& options, const FftTuning& tuning = {})
      : Fft(device, options, {}, {}, tuning) {}
  template <class = void>
  Fft(const Device& device, const FftOptions& options, const FftCallbacks& on_forward,
      const FftCallbacks& on_inverse = {}, const FftTuning& tuning = {})
      : Fft::Transform({device, detail::FftFamily::complex, {}, sizeof(T), options, on_forward, on_inverse, tuning}) {}
};

/// Real to the half of the spectrum that determines it, and back: NumPy's `rfftn` and `irfftn`.
template <FftNumber T>
class RealFft : public detail::Transform<T, std::complex<T>> {
 public:
  RealFft(const Device& device, const FftOptions& options, const FftTuning& tuning = {})
      : RealFft(device, options, {}, {}, tuning) {}
  template <class = void>
  RealFft(const Device& device, const FftOptions& options, const FftCallbacks& on_forward,
          const FftCallbacks& on_inverse = {}, const FftTuning& tuning = {})
      : RealFft::Transform({device, detail::FftFamily::real, {}, sizeof(T), options, on_forward, on_inverse, tuning}) {}
};

/// The cosine transform: SciPy's `dctn` and `idctn`.
template <FftNumber T>
class Dct : public detail::Transform<T, T> {
 public:
  Dct(const Device& device, TrigType type, const FftOptions& options, const FftTuning& tuning = {})
      : Dct(device, type, options, {}, {}, tuning) {}
  template <class = void>
  Dct(const Device& device, TrigType type, const FftOptions& options, const FftCallbacks& on_forward,
      const FftCallbacks& on_inverse = {}, const FftTuning& tuning = {})
      : Dct::Transform({device, detail::FftFamily::dct, type, sizeof(T), options, on_forward, on_inverse, tuning}) {}
};

/// The sine transform: SciPy's `dstn` and `idstn`.
template <FftNumber T>
class Dst : public detail::Transform<T, T> {
 public:
  Dst(const Device& device, TrigType type, const FftOptions& options, const FftTuning& tuning = {})
      : Dst(device, type, options, {}, {}, tuning) {}
  template <class = void>
  Dst(const Device& device, TrigType type, const FftOptions& options, const FftCallbacks& on_forward,
      const FftCallbacks& on_inverse = {}, const FftTuning& tuning = {})
      : Dst::Transform({device, detail::FftFamily::dst, type, sizeof(T), options, on_forward, on_inverse, tuning}) {}
};

}  // namespace scoria

#if SCORIA_DETAIL_FFT_WITH_DEFINITIONS
#include <scoria/detail/fft/transforms.ipp>
#endif
