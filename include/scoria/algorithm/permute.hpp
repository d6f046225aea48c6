#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>

#include <scoria/algorithm/tile_tuning.hpp>
#include <scoria/detail/core/linkage.hpp>
#include <scoria/detail/dispatch/bytes.hpp>
#include <scoria/kernel/kernel.hpp>

namespace scoria {

struct PermuteOptions {
  /// One element: how many of the indices to follow, read on the device and clamped to their span.
  Span<const std::uint32_t> count = {};
};

namespace detail {

class UntypedPermute {
 public:
  enum class Way { gather, scatter };

  UntypedPermute(const Device& device, std::uint32_t element_bytes, const std::optional<TileTuning>& tuning);

  void record(Commands& cmd, const ConstBytes& in, const ConstWords& indices, const Bytes& out,
              const PermuteOptions& options, Way way) const;

  [[nodiscard]] const TileTuning& tuning() const noexcept { return tuning_; }

 private:
  std::uint32_t element_bytes_;
  TileTuning tuning_;
  Kernel kernel_;
};

}  // namespace detail

/// Moves elements by index. An index that is not below the length of the span it points into moves nothing, and
/// outputs that nothing is moved to stay untouched. `out` overlaps no other span. It takes no scratch.
template <Element T>
requires(!std::is_const_v<T> && sizeof(T) <= 65536) class Permute {
 public:
  explicit Permute(const Device& device) : permute_(device, sizeof(T), std::nullopt) {}
  Permute(const Device& device, DeviceRow /*row*/) : Permute(device) {}
  Permute(const Device& device, const TileTuning& tuning) : permute_(device, sizeof(T), tuning) {}

  /// `out[i] = in[indices[i]]`. `out` is as long as `indices`.
  void gather(Commands& cmd, const Span<const T>& in, const Span<const std::uint32_t>& indices, const Span<T>& out,
              const PermuteOptions& options = {}) const {
    permute_.record(cmd, detail::bytes_of(in), indices, detail::bytes_of(out), options, Way::gather);
  }

  /// `out[indices[i]] = in[i]`. `in` is as long as `indices`. An output that two indices name has unspecified bits.
  void scatter(Commands& cmd, const Span<const T>& in, const Span<const std::uint32_t>& indices, const Span<T>& out,
               const PermuteOptions& options = {}) const {
    permute_.record(cmd, detail::bytes_of(in), indices, detail::bytes_of(out), options, Way::scatter);
  }

  [[nodiscard]] const TileTuning& tuning() const noexcept { return permute_.tuning(); }

 private:
  using Way = detail::UntypedPermute::Way;

  detail::UntypedPermute permute_;
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/algorithm/permute.ipp>
#endif
