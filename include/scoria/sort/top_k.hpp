#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include <scoria/algorithm/reduce.hpp>
#include <scoria/algorithm/segments.hpp>
#include <scoria/command/commands.hpp>
#include <scoria/detail/core/linkage.hpp>
#include <scoria/detail/dispatch/bytes.hpp>
#include <scoria/sort/options.hpp>
#include <scoria/sort/top_k_tuning.hpp>

namespace scoria {

struct TopKOptions {
  /// That of the results: descending takes the k greatest, ascending the k least.
  Order order = Order::descending;
  /// One element: how many inputs there are, read on the device and clamped to the span. It cuts segments short.
  Span<const std::uint32_t> count = {};
  /// At least `scratch_bytes` bytes at a multiple of 16, with any contents. Empty: taken from the list.
  Span<std::byte> scratch = {};
};

namespace detail {

struct TopKKernels;

/// Copies share their kernels.
class UntypedTopK {
 public:
  UntypedTopK(const Device& device, NumberType type, const std::optional<TopKTuning>& tuning);

  // Copies only, so that none is ever empty.
  UntypedTopK(const UntypedTopK&) = default;
  UntypedTopK& operator=(const UntypedTopK&) = default;

  // Null `segments` mean the whole span.
  void record(Commands& cmd, const ConstBytes& in, const Segments* segments, std::size_t k, const Bytes& values,
              const Span<std::uint32_t>& indices, const TopKOptions& options) const;
  [[nodiscard]] std::size_t scratch_bytes(std::size_t count, const Segments* segments, std::size_t k) const;
  void prepare(std::size_t count, const Segments* segments, std::size_t k) const;

  [[nodiscard]] const TopKTuning& tuning() const noexcept;

 private:
  std::shared_ptr<const TopKKernels> kernels_;
};

}  // namespace detail

/// The first k elements of a stable sort, and their indices: sorted, of equal elements the one with the lowest index
/// first, and NaNs as the greatest. `values` and `indices` have k elements for each segment and overlap no other span.
/// Each kernel is compiled by `prepare` or the first call that needs it.
template <SortKey T>
class TopK {
 public:
  explicit TopK(const Device& device) : top_(device, detail::number_type<T>, std::nullopt) {}
  TopK(const Device& device, DeviceRow /*row*/) : TopK(device) {}
  TopK(const Device& device, const TopKTuning& tuning) : top_(device, detail::number_type<T>, tuning) {}

  /// `k` is at most the length of `in`.
  void operator()(Commands& cmd, const Span<const T>& in, std::size_t k, const Span<T>& values,
                  const Span<std::uint32_t>& indices, const TopKOptions& options = {}) const {
    top_.record(cmd, detail::bytes_of(in), nullptr, k, detail::bytes_of(values), indices, options);
  }

  /// Indices count from the segment's start. For rows, `k` is at most their length. A segment that offsets or the count
  /// leave shorter than k is filled up with `no_position` and the value that comes last in the order.
  void operator()(Commands& cmd, const Span<const T>& in, const Segments& segments, std::size_t k,
                  const Span<T>& values, const Span<std::uint32_t>& indices, const TopKOptions& options = {}) const {
    top_.record(cmd, detail::bytes_of(in), &segments, k, detail::bytes_of(values), indices, options);
  }

  /// What such a call on `count` elements takes as scratch. Only the number of offsets matters, not their values.
  [[nodiscard]] std::size_t scratch_bytes(std::size_t count, std::size_t k) const {
    return top_.scratch_bytes(count, nullptr, k);
  }
  [[nodiscard]] std::size_t scratch_bytes(std::size_t count, const Segments& segments, std::size_t k) const {
    return top_.scratch_bytes(count, &segments, k);
  }

  /// Compiles now all that such a call needs, so that recording it never does.
  void prepare(std::size_t count, std::size_t k) const { top_.prepare(count, nullptr, k); }
  void prepare(std::size_t count, const Segments& segments, std::size_t k) const { top_.prepare(count, &segments, k); }

  [[nodiscard]] const TopKTuning& tuning() const noexcept { return top_.tuning(); }

 private:
  detail::UntypedTopK top_;
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/sort/top_k.ipp>
#endif
