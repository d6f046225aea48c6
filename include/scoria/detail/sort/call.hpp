// One call of a sort: its data and its scratch, as all its kernels are given them.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <utility>

#include <scoria/algorithm/segments.hpp>
#include <scoria/detail/sort/checks.hpp>
#include <scoria/detail/sort/kernels.hpp>
#include <scoria/detail/sort/rooms.hpp>

namespace scoria::detail {

class SortCall {
 public:
  /// Refuses what cannot be sorted. Without `segments` the whole span is.
  SortCall(const SortKernels& kernels, Commands& cmd, SortData data, const Segments* segments,
           const SortOptions& options)
      : checks_(segments != nullptr ? "SegmentedSort" : "RadixSort", kernels.device(), cmd),
        kernels_(kernels),
        cmd_(cmd),
        data_(std::move(data)),
        offsets_(offsets_of(segments)),
        options_(options),
        bits_(kernels.types(), options),
        count_(checked_sort_count(data_.source.keys.size() / kernels.types().key.bytes)) {
    check_sort_spans(checks_, kernels.types(), data_, offsets_, options);
  }

  [[nodiscard]] Commands& cmd() const noexcept { return cmd_; }
  /// The span's length, which bounds a count on the device.
  [[nodiscard]] std::uint32_t count() const noexcept { return count_; }
  [[nodiscard]] bool in_place() const noexcept {
    return is_in_place(data_.result.keys.bytes(), data_.source.keys.bytes());
  }
  [[nodiscard]] bool is_argsort() const noexcept { return data_.argsort; }
  [[nodiscard]] const BitRange& bits() const noexcept { return bits_; }
  [[nodiscard]] const ConstWords& device_count() const noexcept { return options_.count; }
  [[nodiscard]] const ConstWords& offsets() const noexcept { return offsets_; }

  void take_scratch(const SortScratch& parts) {
    scratch_ = checks_.scratch(options_.scratch, static_cast<std::size_t>(parts.layout.total()),
                               VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT);
    spare_ = {(*this)[parts.spare_keys], (*this)[parts.spare_values]};
    if (is_argsort()) data_.result.keys = (*this)[parts.result_keys];
  }

  /// An empty part reaches a kernel as a null address.
  [[nodiscard]] Bytes operator[](Part part) const {
    return part.bytes != 0
               ? scratch_.subspan(static_cast<std::size_t>(part.offset), static_cast<std::size_t>(part.bytes))
               : Bytes{};
  }

  /// The dispatch whose size stands `offset` bytes into `part`.
  [[nodiscard]] Indirect indirect(Part part, std::uint64_t offset = 0) const {
    return {(*this)[{part.offset + offset, 12}].as<std::uint32_t>()};
  }

  /// Whether a kernel only reads keys, or moves keys and values.
  enum class Touches { keys, all };

  /// Dispatches a kernel whose push constants are a `Sort` (shaders/data.glsl) and then `arguments`.
  template <class Size, class... Arguments>
  void launch(const Kernel& kernel, const Size& size, Touches touches, std::uint32_t row_length,
              const Arguments&... arguments) const {
    const Access moved = touches == Touches::all ? Access::read_write : Access::read;
    const auto keys = [](const ConstBytes& span, Access access) { return BufferAccess{span.bytes(), access}; };
    const auto values = [&](const ConstBytes& span, Access access) {
      return BufferAccess{touches == Touches::all ? span.bytes() : ByteRange{}, access};
    };
    kernel(cmd_, size, keys(data_.source.keys, Access::read), values(data_.source.values, Access::read),
           keys(data_.result.keys, moved), values(data_.result.values, moved), keys(spare_.keys, moved),
           values(spare_.values, moved), reads(options_.count), flip(), bits_.mask(), count_, row_length, arguments...);
  }

  /// The same with the segments' offsets for keys.
  template <class... Arguments>
  void launch_on_offsets(const Kernel& kernel, const Groups& size, const Arguments&... arguments) const {
    const std::array<VkDeviceAddress, 6> unused{};
    kernel(cmd_, size, reads(offsets_), unused, std::uint64_t{0}, std::uint64_t{UINT32_MAX},
           static_cast<std::uint32_t>(offsets_.size()), 0U, arguments...);
  }

 private:
  [[nodiscard]] std::uint64_t flip() const noexcept {
    const SortTypes& types = kernels_.types();
    const std::uint64_t sign = types.key.sign_bit();
    return options_.order == Order::descending ? ~sign : sign;
  }

  Call checks_;
  const SortKernels& kernels_;
  Commands& cmd_;
  SortData data_;
  ConstWords offsets_;
  const SortOptions& options_;
  BitRange bits_;
  std::uint32_t count_;
  Bytes scratch_;
  SortColumns<std::byte> spare_;
};

}  // namespace scoria::detail
