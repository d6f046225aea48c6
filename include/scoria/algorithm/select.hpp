#pragma once

#include <cstddef>
#include <cstdint>

#include <scoria/algorithm/number.hpp>
#include <scoria/algorithm/tuning.hpp>
#include <scoria/detail/core/linkage.hpp>
#include <scoria/detail/dispatch/bytes.hpp>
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
};

namespace detail {

class LookBack;

/// Selects by flags or by runs, whichever it was made for.
class UntypedSelect {
 public:
  enum class By { flags, runs };

  UntypedSelect(const Device& device, NumberType type, const ScanTuning& tuning, By by);

  void record(Commands& cmd, const ConstBytes& in, const ConstWords& flags, const Bytes& out,
              const Span<std::uint32_t>& kept, const SelectOptions& options) const;

  [[nodiscard]] std::size_t scratch_bytes(std::size_t count) const;
  [[nodiscard]] const ScanTuning& tuning() const noexcept { return tuning_; }

 private:
  [[nodiscard]] LookBack look_back() const;
  [[nodiscard]] KernelOptions kernel_options() const;

  NumberType type_;
  By by_;
  ScanTuning tuning_;
  Kernel kernel_;
};

}  // namespace detail

/// Copies some elements to the front of `out`, in their order and with their bits, and writes how many to `kept`, which
/// is one element. `out` is at least as long as `in`, and the rest of it stays untouched. No output may overlap any
/// other span.
template <Number T>
class Select {
 public:
  explicit Select(const Device& device) : Select(device, algorithm_tuning(device.info()).select) {}
  Select(const Device& device, DeviceRow /*row*/) : Select(device) {}
  Select(const Device& device, const ScanTuning& tuning)
      : flagged_(device, detail::number_type<T>, tuning, detail::UntypedSelect::By::flags),
        runs_(device, detail::number_type<T>, tuning, detail::UntypedSelect::By::runs) {}

  /// Keeps `in[i]` where `flags[i]` is not zero.
  void flagged(Commands& cmd, const Span<const T>& in, const Span<const std::uint32_t>& flags, const Span<T>& out,
               const Span<std::uint32_t>& kept, const SelectOptions& options = {}) const {
    flagged_.record(cmd, detail::bytes_of(in), flags, detail::bytes_of(out), kept, options);
  }

  /// Keeps the first of each run of equal neighbours. As in the sort, -0 equals +0 and all NaNs are equal.
  void runs(Commands& cmd, const Span<const T>& in, const Span<T>& out, const Span<std::uint32_t>& kept,
            const SelectOptions& options = {}) const {
    runs_.record(cmd, detail::bytes_of(in), {}, detail::bytes_of(out), kept, options);
  }

  /// What a call on `count` elements takes as scratch.
  [[nodiscard]] std::size_t scratch_bytes(std::size_t count) const { return flagged_.scratch_bytes(count); }

  [[nodiscard]] const ScanTuning& tuning() const noexcept { return flagged_.tuning(); }

 private:
  detail::UntypedSelect flagged_;
  detail::UntypedSelect runs_;
};

}  // namespace scoria

#if SCORIA_DETAIL_WITH_DEFINITIONS
#include <scoria/detail/algorithm/select.ipp>
#endif
