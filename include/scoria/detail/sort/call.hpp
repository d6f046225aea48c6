// One call of a sort: its checked arguments, its scratch, and what all its kernels are given.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include <scoria/algorithm/segments.hpp>
#include <scoria/detail/dispatch/call.hpp>
#include <scoria/detail/sort/data.hpp>
#include <scoria/detail/sort/kernels.hpp>
#include <scoria/detail/sort/rooms.hpp>

namespace scoria::detail {

[[nodiscard]] inline std::uint32_t checked_sort_count(std::uint64_t count) {
  if (count > sort_limit) {
    fail(ErrorKind::invalid_argument, "A sort of ", count, " keys was asked for; the limit is ", sort_limit,
         ". Sort in pieces.");
  }
  return static_cast<std::uint32_t>(count);
}

/// The bits of a key that count.
struct BitRange {
  std::uint32_t begin;
  std::uint32_t end;

  BitRange(const SortTypes& types, const SortOptions& options)
      : begin(options.begin_bit), end(options.end_bit.value_or(8 * types.key_bytes)) {
    const std::uint32_t bits = 8 * types.key_bytes;
    if (begin > end || end > bits) {
      fail(ErrorKind::invalid_argument, "The bit range [", begin, ", ", end, ") is not within the key's ", bits,
           " bits.");
    }
    if (end - begin != bits && types.kind != SortTypes::Kind::unsigned_integer) {
      fail(ErrorKind::invalid_argument, "A bit range is for unsigned keys. Leave begin_bit and end_bit out.");
    }
  }

  [[nodiscard]] std::uint64_t mask() const noexcept {
    return begin == end ? 0 : (UINT64_MAX >> (64 - (end - begin))) << begin;
  }
  [[nodiscard]] std::uint32_t size() const noexcept { return end - begin; }
};

class SortCall {
 public:
  /// Refuses what cannot be sorted. Without `segments` the whole span is.
  SortCall(const SortKernels& kernels, Commands& cmd, SortData data, const Segments* segments,
           const SortOptions& options)
      : name_(segments != nullptr ? "SegmentedSort" : "RadixSort"),
        checks_(name_, kernels.device(), cmd),
        kernels_(kernels),
        cmd_(cmd),
        data_(std::move(data)),
        offsets_(segments != nullptr ? segments->offset_span() : ConstWords{}),
        options_(options),
        bits_(kernels.types(), options),
        count_(checked_sort_count(data_.source.keys.size() / kernels.types().key_bytes)) {
    check_lengths();
    checks_.expect_count("count", options.count);
    const ByteRange none;
    checks_.expect_usable(
        {{"the input keys", same(data_.source.keys, data_.result.keys) ? none : data_.source.keys.bytes()},
         {"the input values", same(data_.source.values, data_.result.values) ? none : data_.source.values.bytes()},
         {"count", options.count.bytes()},
         {"the offsets", offsets_.bytes()}},
        {{"keys", data_.result.keys.bytes()},
         {"values", data_.result.values.bytes()},
         {"scratch", options.scratch.bytes()}});
    if (is_given(data_.result.values) && in_place() != same(data_.source.values, data_.result.values)) {
      checks_.refuse("only one of keys and values is its own output. Sort both in place, or neither.");
    }
    for (const ConstBytes& keys : {data_.source.keys, ConstBytes(data_.result.keys)})
      check_alignment("keys", keys, kernels.types().key_bytes);
    for (const ConstBytes& values : {data_.source.values, ConstBytes(data_.result.values)})
      check_alignment("values", values, 4);
    check_alignment("scratch", options.scratch, 16);
  }

  [[nodiscard]] Commands& cmd() const noexcept { return cmd_; }
  /// The span's length, which bounds a count on the device.
  [[nodiscard]] std::uint32_t count() const noexcept { return count_; }
  [[nodiscard]] bool in_place() const noexcept { return same(data_.source.keys, data_.result.keys); }
  [[nodiscard]] bool is_argsort() const noexcept { return data_.argsort; }
  [[nodiscard]] const BitRange& bits() const noexcept { return bits_; }
  [[nodiscard]] const ConstWords& device_count() const noexcept { return options_.count; }
  [[nodiscard]] const ConstWords& offsets() const noexcept { return offsets_; }

  void take_scratch(std::uint64_t bytes, Part spare_keys, Part spare_values, Part result_keys = {}) {
    if (is_given(options_.scratch)) {
      checks_.expect_room("scratch", options_.scratch.size(), static_cast<std::size_t>(bytes), "see scratch_bytes");
      cmd_.check_usable(name_, options_.scratch.bytes(), VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT);
      scratch_ = options_.scratch;
    } else {
      borrowed_ = cmd_.scratch(bytes);
      scratch_ = borrowed_.span();
    }
    spare_ = {(*this)[spare_keys], (*this)[spare_values]};
    if (is_argsort()) data_.result.keys = (*this)[result_keys];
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
  void launch(SortKernel kernel, const Size& size, Touches touches, std::uint32_t row_length,
              const Arguments&... arguments) const {
    const Access moved = touches == Touches::all ? Access::read_write : Access::read;
    const auto keys = [](const ConstBytes& span, Access access) { return BufferAccess{span.bytes(), access}; };
    const auto values = [&](const ConstBytes& span, Access access) {
      return BufferAccess{touches == Touches::all ? span.bytes() : ByteRange{}, access};
    };
    kernels_[kernel](cmd_, size, keys(data_.source.keys, Access::read), values(data_.source.values, Access::read),
                     keys(data_.result.keys, moved), values(data_.result.values, moved), keys(spare_.keys, moved),
                     values(spare_.values, moved), reads(options_.count), flip(), bits_.mask(), count_, row_length,
                     arguments...);
  }

  /// The same with the segments' offsets for keys.
  template <class... Arguments>
  void launch_on_offsets(SortKernel kernel, const Groups& size, const Arguments&... arguments) const {
    const std::array<VkDeviceAddress, 6> unused{};
    kernels_[kernel](cmd_, size, reads(offsets_), unused, std::uint64_t{0}, std::uint64_t{UINT32_MAX},
                     static_cast<std::uint32_t>(offsets_.size()), 0U, arguments...);
  }

  /// Keys of 8 and 16 bits may be moved by atomics on whole words. This orders the sort against the commands that use
  /// the rest of a span's first and last word.
  void declare_whole_words() const {
    const auto words = [](const ByteRange& keys, Access access) {
      const VkDeviceSize first = keys.offset / 4 * 4;
      return BufferAccess{{keys.owner, first, round_up(keys.offset + keys.size, 4) - first}, access};
    };
    const std::array uses{words(data_.source.keys.bytes(), Access::read),
                          words(data_.result.keys.bytes(), Access::read_write)};
    if (uses[0].range.size == data_.source.keys.size() && uses[1].range.size == data_.result.keys.size()) return;
    cmd_.declare("sort edges", uses, [](VkCommandBuffer /*buffer*/) {});
  }

 private:
  static bool same(const ConstBytes& a, const ConstBytes& b) noexcept {
    return is_given(a) && a.handle() == b.handle() && a.offset() == b.offset();
  }

  void check_lengths() const {
    const SortTypes& types = kernels_.types();
    if (!is_argsort())
      checks_.expect_size("the output keys", data_.result.keys.size() / types.key_bytes, count_, "one for each key");
    if (types.value_bytes == 0) return;
    if (!is_argsort())
      checks_.expect_size("values", data_.source.values.size() / types.value_bytes, count_, "one for each key");
    checks_.expect_size("the output values", data_.result.values.size() / types.value_bytes, count_,
                        "one for each key");
  }

  void check_alignment(std::string_view what, const ConstBytes& span, std::uint32_t alignment) const {
    if (span.address() % alignment != 0)
      checks_.refuse(what, " must start at an address that is a multiple of ", alignment, " bytes.");
  }

  [[nodiscard]] std::uint64_t flip() const noexcept {
    const SortTypes& types = kernels_.types();
    const std::uint64_t sign =
        types.kind == SortTypes::Kind::unsigned_integer ? 0 : std::uint64_t{1} << (8 * types.key_bytes - 1);
    return options_.order == Order::descending ? ~sign : sign;
  }

  std::string_view name_;
  Call checks_;
  const SortKernels& kernels_;
  Commands& cmd_;
  SortData data_;
  ConstWords offsets_;
  const SortOptions& options_;
  BitRange bits_;
  std::uint32_t count_;
  Scratch borrowed_;
  Bytes scratch_;
  SortColumns<std::byte> spare_;
};

}  // namespace scoria::detail
