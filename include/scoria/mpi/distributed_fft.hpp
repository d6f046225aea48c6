#pragma once

#include <complex>
#include <concepts>
#include <memory>
#include <string_view>

#include <scoria/detail/mpi/fft_plan.hpp>
#include <scoria/mpi/box.hpp>
#include <scoria/mpi/fft_options.hpp>

namespace scoria {

template <class T>
concept DistributedFftNumber = std::same_as<T, float> || std::same_as<T, double>;

namespace detail {

/// Making, calling and destroying a transform are collective, and an Error on one rank is thrown on all. A call
/// returns when the transform is done. Copies share their state, which serves one call at a time.
template <class Local, class Signal, class T>
class DistributedTransform {
  using Spectrum = std::complex<T>;

 public:
  DistributedTransform(const DistributedTransform&) = default;
  DistributedTransform& operator=(const DistributedTransform&) = default;

  /// Each leaves its input alone. The spans hold at least their boxes' elements and must not overlap.
  void forward(const Queue& queue, const Span<const Signal>& signal, const Span<Spectrum>& spectrum) const {
    plan_->run(queue, false, bytes_of(signal), bytes_of(spectrum));
  }
  void inverse(const Queue& queue, const Span<const Spectrum>& spectrum, const Span<Signal>& signal) const {
    plan_->run(queue, true, bytes_of(spectrum), bytes_of(signal));
  }

  /// This rank's parts. The signal's has the whole last axis, and the spectrum's the whole first.
  [[nodiscard]] const Box& signal_box() const noexcept { return plan_->signal_box(); }
  [[nodiscard]] const Box& spectrum_box() const noexcept { return plan_->spectrum_box(); }

 protected:
  DistributedTransform(const Device& device, MPI_Comm comm, const DistributedFftOptions& options, std::string_view name)
      : plan_(std::make_shared<const mpi::FftPlan>(
            device, comm, options,
            mpi::TransformKind{name, sizeof(Signal), sizeof(Spectrum), mpi::local_fft<Local, Signal, Spectrum>,
                               mpi::local_fft<Fft<T>, Spectrum, Spectrum>})) {}
  ~DistributedTransform() = default;

 private:
  std::shared_ptr<const mpi::FftPlan> plan_;
};

}  // namespace detail

/// NumPy's `fftn` and `ifftn` of an array that is spread over the ranks.
template <DistributedFftNumber T>
class DistributedFft : public detail::DistributedTransform<Fft<T>, std::complex<T>, T> {
 public:
  DistributedFft(const Device& device, MPI_Comm comm, const DistributedFftOptions& options)
      : DistributedFft::DistributedTransform(device, comm, options, "DistributedFft") {}
};

/// NumPy's `rfftn` and `irfftn`: the whole spectrum has n / 2 + 1 bins on the last axis.
template <DistributedFftNumber T>
class DistributedRealFft : public detail::DistributedTransform<RealFft<T>, T, T> {
 public:
  DistributedRealFft(const Device& device, MPI_Comm comm, const DistributedFftOptions& options)
      : DistributedRealFft::DistributedTransform(device, comm, options, "DistributedRealFft") {}
};

}  // namespace scoria
