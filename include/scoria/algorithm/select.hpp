#pragma once

#include <concepts>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>

#include <scoria/algorithm/number.hpp>
#include <scoria/algorithm/tuning.hpp>
#include <scoria/detail/core/linkage.hpp>
#include <scoria/detail/dispatch/bytes.hpp>
#include <scoria/dispatch/predicate.hpp>
#include <scoria/kernel/kernel.hpp>

namespace scoria {

struct SelectOptions {
  /// One element: how many inputs there are, read on the device and clamped to the span.
  Span<const std::uint32_t> count = {};
  /// Receives the input position of each kept element. After those of runs comes the end of the last run, which makes
  /// them offsets for Segments. As long as the input, and one more for runs.
  Span<std::uint32_t> positions = {};
  /// At least `scratch_bytes` bytes at a multiple of 16, with any contents. Empty: taken from the list.
  Span<std::byte> scratch = {};
  /// Writes only this many, so the output and the positions need no more room. `kept` still counts all that would be
  /// kept: a larger number tells of an overflow. Not for a partition.
  std::optional<std::size_t> capacity = {};
};

namespace detail {

class KernelFamily;

/// What says which elements are kept: flags, a condition, or the elements themselves as the keys of runs.
struct Marks {
  ConstBytes flags = {};
  std::size_t flag_bytes = 4;
  const Condition* condition = nullptr;
  std::optional<NumberType> run_key = {};
};

class UntypedSelect {
 public:
  UntypedSelect(const Device& device, std::size_t element_bytes, const ScanTuning& tuning);

  // Copies only, so that it is never empty.
  UntypedSelect(const UntypedSelect&) = default;
  UntypedSelect& operator=(const UntypedSelect&) = default;

  void record(Commands& cmd, const ConstBytes& in, const Marks& marks, const Bytes& out,
              const Span<std::uint32_t>& kept, const SelectOptions& options, bool partition) const;

  [[nodiscard]] std::size_t scratch_bytes(std::size_t count) const;
  [[nodiscard]] const ScanTuning& tuning() const noexcept { return tuning_; }

 private:
  std::size_t element_bytes_;
  ScanTuning tuning_;
  std::shared_ptr<const KernelFamily> kernels_;
};

}  // namespace detail

/// A Buffer or Span of `uint32_t`, or of a one-byte integer or `bool`, in which all but zero means yes; or a Condition.
class SelectFlags {
 public:
  SelectFlags(const Span<const std::uint32_t>& words = {}) : marks_{detail::bytes_of(words)} {}
  template <std::convertible_to<Span<const std::uint32_t>> Words>
  SelectFlags(const Words& words) : marks_{detail::bytes_of(static_cast<Span<const std::uint32_t>>(words))} {}
  template <DeviceRange Range>
  requires(std::integral<ValueOf<Range>> && sizeof(ValueOf<Range>) == 1) SelectFlags(const Range& bytes)
      : marks_{detail::bytes_of(bytes.span()), 1} {}
  SelectFlags(const Condition& condition) : condition_(condition) {}

  [[nodiscard]] detail::Marks marks() const { return condition_ ? detail::Marks{.condition = &*condition_} : marks_; }

 private:
  detail::Marks marks_;
  std::optional<Condition> condition_;
};

/// Copies some elements to the front of `out`, in their order and with their bits, and writes how many to `kept`, which
/// is one element. `out` is at least as long as `in`, and the rest of it stays untouched. No output may overlap any
/// other span. `T` has at most 1024 bytes.
template <Element T>
class Select {
 public:
  explicit Select(const Device& device) : Select(device, algorithm_tuning(device).select) {}
  Select(const Device& device, DeviceRow /*row*/) : Select(device) {}
  Select(const Device& device, const ScanTuning& tuning) : select_(device, sizeof(T), tuning) {}

  /// Keeps `in[i]` where `flags[i]` is not zero.
  void flagged(Commands& cmd, const Span<const T>& in, const SelectFlags& flags, const Span<T>& out,
               const Span<std::uint32_t>& kept, const SelectOptions& options = {}) const {
    select_.record(cmd, detail::bytes_of(in), flags.marks(), detail::bytes_of(out), kept, options, false);
  }

  /// The same, followed by all the other elements, also in their order.
  void partition(Commands& cmd, const Span<const T>& in, const SelectFlags& flags, const Span<T>& out,
                 const Span<std::uint32_t>& kept, const SelectOptions& options = {}) const {
    select_.record(cmd, detail::bytes_of(in), flags.marks(), detail::bytes_of(out), kept, options, true);
  }

  /// Keeps the first of each run of equal neighbours. As in the sort, -0 equals +0 and all NaNs are equal.
  void runs(Commands& cmd, const Span<const T>& in, const Span<T>& out, const Span<std::uint32_t>& kept,
            const SelectOptions& options = {}) const requires RealNumber<T> {
    select_.record(cmd, detail::bytes_of(in), {.run_key = detail::number_type<T>}, detail::bytes_of(out), kept, options,
                   false);
  }

  /// What a call on `count` elements, or fewer, takes as scratch.
  [[nodiscard]] std::size_t scratch_bytes(std::size_t count) const { return select_.scratch_bytes(count); }

  [[nodiscard]] const ScanTuning& tuning() const noexcept { return select_.tuning(); }

 private:
  detail::UntypedSelect select_;
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/algorithm/select.ipp>
#endif
