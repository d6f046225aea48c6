#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string_view>
#include <utility>

#include <scoria/detail/fft/plan.hpp>
#include <scoria/fft/transforms.hpp>

namespace scoria::detail {

/// Both directions of a transform.
struct FftPlans {
  FftPlans(FftPlanner planner, Decomposition there, Decomposition back, std::string_view name,
           const FftCallbacks& on_forward, const FftCallbacks& on_inverse)
      : tuning(planner.tuning()),
        forward(planner, std::move(there), concat(name, "::forward"), on_forward),
        inverse(planner, std::move(back), concat(name, "::inverse"), on_inverse) {
    if (!forward.can_run() && !inverse.can_run()) {
      fail(ErrorKind::invalid_argument, name, ": the elements overlap in the signal's layout and in the spectrum's, ",
           "so neither can be written. Raise the strides or the distance of one.");
    }
  }

  FftTuning tuning;
  FftPlan forward;
  FftPlan inverse;
};

SCORIA_DETAIL_FFT_INLINE UntypedTransform::UntypedTransform(const Device& device, FftFamily family, TrigType type,
                                                            std::uint32_t number_bytes, const FftOptions& options,
                                                            const FftCallbacks& on_forward,
                                                            const FftCallbacks& on_inverse, const FftTuning& tuning) {
  const auto decompose = [&](bool inverse) {
    if (family == FftFamily::complex) return decompose_complex(options, number_bytes, inverse);
    if (family == FftFamily::real) return decompose_real(options, number_bytes, inverse);
    return decompose_trig(family == FftFamily::dct ? FftKind::dct : FftKind::dst, type, options, number_bytes, inverse);
  };
  constexpr std::array<std::string_view, 4> names{"Fft", "RealFft", "Dct", "Dst"};
  plans_ =
      std::make_shared<const FftPlans>(FftPlanner(device, options.planning, tuning), decompose(false), decompose(true),
                                       names.at(static_cast<std::size_t>(family)), on_forward, on_inverse);
}

SCORIA_DETAIL_FFT_INLINE void UntypedTransform::record(Commands& cmd, bool inverse, const Span<const std::byte>& source,
                                                       const Span<std::byte>& target,
                                                       const FftCallOptions& options) const {
  (inverse ? plans_->inverse : plans_->forward)(cmd, source, target, options);
}

SCORIA_DETAIL_FFT_INLINE std::size_t UntypedTransform::signal_size() const {
  return static_cast<std::size_t>(plans_->forward.decomposition().source.extent());
}

SCORIA_DETAIL_FFT_INLINE std::size_t UntypedTransform::spectrum_size() const {
  return static_cast<std::size_t>(plans_->forward.decomposition().target.extent());
}

SCORIA_DETAIL_FFT_INLINE std::size_t UntypedTransform::scratch_bytes() const noexcept {
  return (std::max)(plans_->forward.scratch_bytes(), plans_->inverse.scratch_bytes());
}

SCORIA_DETAIL_FFT_INLINE const FftTuning& UntypedTransform::tuning() const noexcept { return plans_->tuning; }

}  // namespace scoria::detail
