#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <type_traits>

#include <scoria/algorithm/number.hpp>
#include <scoria/algorithm/tile_tuning.hpp>
#include <scoria/detail/core/linkage.hpp>
#include <scoria/detail/dispatch/bytes.hpp>
#include <scoria/kernel/kernel.hpp>

namespace scoria {

struct SequenceOptions {
  /// One element, read on the device and clamped: how many terms `iota` writes, or how many segments `expand` has.
  Span<const std::uint32_t> count = {};
};

namespace detail {

class UntypedSequence {
 public:
  UntypedSequence(const Device& device, NumberType type, const std::optional<TileTuning>& tuning);

  /// `first` and `step` are the numbers' bits.
  void iota(Commands& cmd, const Bytes& out, std::uint64_t first, std::uint64_t step,
            const SequenceOptions& options) const;
  void expand(Commands& cmd, const ConstWords& offsets, const Span<std::uint32_t>& owners,
              const Span<std::uint32_t>& ranks, const SequenceOptions& options) const;

  [[nodiscard]] const TileTuning& tuning() const noexcept { return tuning_; }

 private:
  NumberType type_;
  TileTuning tuning_;
  Kernel iota_;
  Kernel expand_;
};

}  // namespace detail

/// Writes numbers that follow from their position. No output may overlap another span. It takes no scratch.
template <Number T = std::uint32_t>
class Sequence {
 public:
  explicit Sequence(const Device& device) : sequence_(device, detail::number_type<T>, std::nullopt) {}
  Sequence(const Device& device, DeviceRow /*row*/) : Sequence(device) {}
  Sequence(const Device& device, const TileTuning& tuning) : sequence_(device, detail::number_type<T>, tuning) {}

  /// `out[i] = first + T(i) * step`. Integers wrap around.
  void iota(Commands& cmd, const Span<T>& out, T first = 0, T step = 1, const SequenceOptions& options = {}) const {
    using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    sequence_.iota(cmd, detail::bytes_of(out), std::bit_cast<Bits>(first), std::bit_cast<Bits>(step), options);
  }

  /// For each position from `offsets[s]` up to `offsets[s + 1]`, writes `s` to `owners` and the distance from
  /// `offsets[s]` to `ranks`, which is as long or left out. Offsets 0 2 2 5 give 0 0 2 2 2 and 0 1 0 1 2. Positions in
  /// no segment stay untouched, and those past the end of `owners` are dropped.
  void expand(Commands& cmd, const Span<const std::uint32_t>& offsets, const Span<std::uint32_t>& owners,
              const Span<std::uint32_t>& ranks = {}, const SequenceOptions& options = {}) const {
    sequence_.expand(cmd, offsets, owners, ranks, options);
  }

  [[nodiscard]] const TileTuning& tuning() const noexcept { return sequence_.tuning(); }

 private:
  detail::UntypedSequence sequence_;
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/algorithm/sequence.ipp>
#endif
