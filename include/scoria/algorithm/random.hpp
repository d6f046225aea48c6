#pragma once

#include <cstdint>
#include <memory>

#include <scoria/algorithm/tile_tuning.hpp>
#include <scoria/detail/core/linkage.hpp>
#include <scoria/detail/dispatch/bytes.hpp>
#include <scoria/kernel/kernel.hpp>

namespace scoria {

struct RandomOptions {
  std::uint64_t seed = 0;
  /// The position in the stream of the span's first element. Positions count elements, and wrap around at 2^64.
  std::uint64_t offset = 0;
  /// One element, read on the device and added to `offset`, so that a list can draw new numbers each time it runs.
  Span<const std::uint64_t> device_offset = {};
  /// Each seed has 2^64 independent streams.
  std::uint64_t stream = 0;
  /// One element: how many to draw, read on the device and clamped to the span. Later outputs stay untouched.
  Span<const std::uint32_t> count = {};
};

namespace detail {

class KernelFamily;

}  // namespace detail

/// Random numbers from Philox4x32-10. An element depends only on the seed, the stream and its position, so a span may
/// be filled in any pieces. `bits` and `uniform` give the same on every device. It takes no scratch.
class Random {
 public:
  explicit Random(const Device& device) : Random(device, TileTuning{.items = 8}) {}
  Random(const Device& device, DeviceRow /*row*/) : Random(device) {}
  Random(const Device& device, const TileTuning& tuning);

  void bits(Commands& cmd, const Span<std::uint32_t>& out, const RandomOptions& options = {}) const;
  void bits(Commands& cmd, const Span<std::uint64_t>& out, const RandomOptions& options = {}) const;

  /// In [0, 1): multiples of 2^-24, or for doubles of 2^-53.
  void uniform(Commands& cmd, const Span<float>& out, const RandomOptions& options = {}) const;
  void uniform(Commands& cmd, const Span<double>& out, const RandomOptions& options = {}) const;

  /// With mean 0 and variance 1. The last digits depend on the device's logarithm, sine and cosine.
  void normal(Commands& cmd, const Span<float>& out, const RandomOptions& options = {}) const;

  /// Adds `positions` to the one element of `device_offset`.
  void advance(Commands& cmd, const Span<std::uint64_t>& device_offset, std::uint64_t positions) const;

  [[nodiscard]] const TileTuning& tuning() const noexcept { return tuning_; }

 private:
  void record(Commands& cmd, const detail::Bytes& out, std::uint32_t element_bytes, std::uint32_t draw,
              const RandomOptions& options) const;

  [[nodiscard]] const Kernel& kernel(std::uint32_t draw) const;

  TileTuning tuning_;
  std::shared_ptr<const detail::KernelFamily> kernels_;
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/algorithm/random.ipp>
#endif
