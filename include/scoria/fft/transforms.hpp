#pragma once

#include <algorithm>
#include <complex>
#include <concepts>
#include <cstddef>
#include <memory>
#include <string>
#include <string_view>

#include <scoria/detail/fft/plan.hpp>

namespace scoria {
namespace detail {

/// Both directions of a transform.
struct FftPlans {
  FftPlans(FftPlanner planner, FftRoute there, FftRoute back, std::string_view name)
      : forward(planner, std::move(there), concat(name, "::forward")),
        inverse(planner, std::move(back), concat(name, "::inverse")) {
    if (!forward.can_run() && !inverse.can_run()) {
      fail(ErrorKind::invalid_argument, name, ": the elements overlap in the signal's layout and in the spectrum's, ",
           "so neither can be written. Raise the strides or the distance of one.");
    }
  }

  FftPlan forward;
  FftPlan inverse;
};

/// What the transforms have in common. Copies share the plan, which any number of threads may record at once.
template <class Signal, class Spectrum>
class Transform {
 public:
  Transform(const Transform&) = default;
  Transform& operator=(const Transform&) = default;

  /// Leaves `signal` alone, unless `spectrum` starts at the same address. They may not overlap otherwise.
  void forward(Commands& cmd, const Span<const Signal>& signal, const Span<Spectrum>& spectrum) const {
    plans_->forward(cmd, signal.template as<std::byte>(), spectrum.template as<std::byte>());
  }
  /// Leaves `spectrum` alone, unless `signal` starts at the same address. They may not overlap otherwise.
  void inverse(Commands& cmd, const Span<const Spectrum>& spectrum, const Span<Signal>& signal) const {
    plans_->inverse(cmd, spectrum.template as<std::byte>(), signal.template as<std::byte>());
  }

  /// In place. The two layouts must match; for a real signal that takes `padded_layout`.
  void forward(Commands& cmd, const Span<Signal>& data) const {
    plans_->forward(cmd, data.template as<std::byte>(), data.template as<std::byte>());
  }
  void inverse(Commands& cmd, const Span<Signal>& data) const {
    plans_->inverse(cmd, data.template as<std::byte>(), data.template as<std::byte>());
  }

  /// The least number of elements for the whole batch. A span may be longer.
  [[nodiscard]] std::size_t signal_size() const { return static_cast<std::size_t>(route().source.extent()); }
  [[nodiscard]] std::size_t spectrum_size() const { return static_cast<std::size_t>(route().target.extent()); }

  /// The most that a call takes from its list, for spans that are aligned to their elements' size.
  [[nodiscard]] std::size_t scratch_bytes() const noexcept {
    return (std::max)(plans_->forward.scratch_bytes(), plans_->inverse.scratch_bytes());
  }

 protected:
  Transform(const Device& device, Planning planning, FftRoute there, FftRoute back, std::string_view name)
      : plans_(
            std::make_shared<const FftPlans>(FftPlanner(device, planning), std::move(there), std::move(back), name)) {}
  ~Transform() = default;

 private:
  [[nodiscard]] const FftRoute& route() const noexcept { return plans_->forward.route(); }

  std::shared_ptr<const FftPlans> plans_;
};

}  // namespace detail

/// Complex to complex: NumPy's `fftn` and `ifftn`.
template <FftNumber T>
class Fft : public detail::Transform<std::complex<T>, std::complex<T>> {
 public:
  Fft(const Device& device, const FftOptions& options)
      : Fft::Transform(device, options.planning, detail::complex_route(options, sizeof(T), false),
                       detail::complex_route(options, sizeof(T), true), "Fft") {}
};

/// Real to the half of the spectrum that determines it, and back: NumPy's `rfftn` and `irfftn`.
template <FftNumber T>
class RealFft : public detail::Transform<T, std::complex<T>> {
 public:
  RealFft(const Device& device, const FftOptions& options)
      : RealFft::Transform(device, options.planning, detail::real_route(options, sizeof(T), false),
                           detail::real_route(options, sizeof(T), true), "RealFft") {}
};

/// The cosine transform: SciPy's `dctn` and `idctn`.
template <FftNumber T>
class Dct : public detail::Transform<T, T> {
 public:
  Dct(const Device& device, TrigType type, const FftOptions& options)
      : Dct::Transform(device, options.planning,
                       detail::trig_route(detail::FftKind::dct, type, options, sizeof(T), false),
                       detail::trig_route(detail::FftKind::dct, type, options, sizeof(T), true), "Dct") {}
};

/// The sine transform: SciPy's `dstn` and `idstn`.
template <FftNumber T>
class Dst : public detail::Transform<T, T> {
 public:
  Dst(const Device& device, TrigType type, const FftOptions& options)
      : Dst::Transform(device, options.planning,
                       detail::trig_route(detail::FftKind::dst, type, options, sizeof(T), false),
                       detail::trig_route(detail::FftKind::dst, type, options, sizeof(T), true), "Dst") {}
};

}  // namespace scoria
