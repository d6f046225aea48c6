#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <type_traits>

#include <scoria/algorithm/number.hpp>
#include <scoria/algorithm/tile_tuning.hpp>
#include <scoria/detail/core/linkage.hpp>
#include <scoria/detail/dispatch/bytes.hpp>
#include <scoria/kernel/kernel.hpp>
#include <scoria/sort/options.hpp>

namespace scoria {

struct MergeOptions {
  /// That of both inputs, and of the output.
  Order order = Order::ascending;
  /// One element each: how many keys the input has, read on the device and clamped to its span. The outputs past their
  /// sum stay untouched.
  Span<const std::uint32_t> a_count = {};
  Span<const std::uint32_t> b_count = {};
  /// At least `scratch_bytes` bytes at a multiple of 16, with any contents. Empty: taken from the list.
  Span<std::byte> scratch = {};
};

namespace detail {

class UntypedMerge {
 public:
  struct Input {
    ConstBytes keys;
    ConstBytes values = {};
  };

  UntypedMerge(const Device& device, NumberType key, std::uint32_t value_bytes,
               const std::optional<TileTuning>& tuning);

  void record(Commands& cmd, const Input& a, const Input& b, const Bytes& keys, const Bytes& values,
              const MergeOptions& options) const;

  [[nodiscard]] std::size_t scratch_bytes(std::size_t count) const;
  [[nodiscard]] const TileTuning& tuning() const noexcept { return tuning_; }

 private:
  NumberType key_;
  std::uint32_t value_bytes_;
  TileTuning tuning_;
  Kernel kernel_;
};

}  // namespace detail

/// Merges two spans that are in the sort's order. It is stable: of equal keys, those of `a` come first. The outputs are
/// as long as both inputs together, under 2^32, and overlap no other span.
template <Number Key, SortValue Value = void>
class Merge {
  static constexpr bool has_values = !std::is_void_v<Value>;
  using Item = detail::ValueOrNone<Value>;

 public:
  explicit Merge(const Device& device)
      : merge_(device, detail::number_type<Key>, has_values ? sizeof(Item) : 0, std::nullopt) {}
  Merge(const Device& device, DeviceRow /*row*/) : Merge(device) {}
  /// An odd number of items is fastest.
  Merge(const Device& device, const TileTuning& tuning)
      : merge_(device, detail::number_type<Key>, has_values ? sizeof(Item) : 0, tuning) {}

  void operator()(Commands& cmd, const Span<const Key>& a, const Span<const Key>& b, const Span<Key>& keys,
                  const MergeOptions& options = {}) const requires(!has_values) {
    merge_.record(cmd, {detail::bytes_of(a)}, {detail::bytes_of(b)}, detail::bytes_of(keys), {}, options);
  }

  void operator()(Commands& cmd, const Span<const Key>& a_keys, const Span<const Item>& a_values,
                  const Span<const Key>& b_keys, const Span<const Item>& b_values, const Span<Key>& keys,
                  const Span<Item>& values, const MergeOptions& options = {}) const requires has_values {
    merge_.record(cmd, {detail::bytes_of(a_keys), detail::bytes_of(a_values)},
                  {detail::bytes_of(b_keys), detail::bytes_of(b_values)}, detail::bytes_of(keys),
                  detail::bytes_of(values), options);
  }

  /// What a merge into `count` keys takes as scratch.
  [[nodiscard]] std::size_t scratch_bytes(std::size_t count) const { return merge_.scratch_bytes(count); }

  [[nodiscard]] const TileTuning& tuning() const noexcept { return merge_.tuning(); }

 private:
  detail::UntypedMerge merge_;
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/sort/merge.ipp>
#endif
