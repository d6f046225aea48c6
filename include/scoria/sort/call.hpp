// One call of a sort: its checked arguments, its scratch, and what all its kernels are given.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <scoria/algorithm/call.hpp>
#include <scoria/sort/data.hpp>
#include <scoria/sort/kernels.hpp>

namespace scoria::detail {

/// A part of the scratch.
struct Part {
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
};

class ScratchLayout {
 public:
  Part add(std::uint64_t bytes) noexcept {
    const Part part{total_, bytes};
    total_ += round_up(bytes, 256);
    return part;
  }
  [[nodiscard]] std::uint64_t total() const noexcept { return total_; }

 private:
  std::uint64_t total_ = 0;
};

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
  /// How many of the key's bytes it touches.
  [[nodiscard]] std::uint32_t places() const noexcept { return begin == end ? 0 : divide_up(end, 8) - begin / 8; }
};

class SortCall {
 public:
  /// Refuses what cannot be sorted. `offsets` are those of segments, if any.
  SortCall(std::string_view name, const SortKernels& kernels, Commands& cmd, SortData data, const SortOptions& options,
           const ConstWords& offsets = {})
      : checks_(name, kernels.device(), cmd),
        name_(name),
        kernels_(kernels),
        cmd_(cmd),
        data_(std::move(data)),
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
         {"the offsets", offsets.bytes()}},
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

  [[nodiscard]] const SortKernels& kernels() const noexcept { return kernels_; }
  [[nodiscard]] Commands& cmd() const noexcept { return cmd_; }
  /// The span's length, which bounds a count on the device.
  [[nodiscard]] std::uint32_t count() const noexcept { return count_; }
  [[nodiscard]] bool in_place() const noexcept { return same(data_.source.keys, data_.result.keys); }
  [[nodiscard]] bool is_argsort() const noexcept { return data_.argsort; }

  [[nodiscard]] VkDeviceAddress any_address() const noexcept { return data_.source.keys.address() / 16 * 16; }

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

  /// What a kernel does with the keys and values.
  enum class Touches { nothing, source_keys, any_keys, all };

  /// Dispatches a kernel whose push constants are a `Sort` (shaders/data.glsl) and then `arguments`.
  template <class Size, class... Arguments>
  void launch(SortKernel kernel, const Size& size, Touches touches, const Arguments&... arguments) const {
    const auto use = [&](const auto& span, Touches from, Access access) {
      return BufferAccess{touches >= from ? span.bytes() : ByteRange{},
                          touches == Touches::all ? access : Access::read};
    };
    kernels_[kernel](cmd_, size, use(data_.source.keys, Touches::source_keys, Access::read),
                     use(data_.source.values, Touches::all, Access::read),
                     use(data_.result.keys, Touches::any_keys, Access::read_write),
                     use(data_.result.values, Touches::all, Access::read_write),
                     use(spare_.keys, Touches::any_keys, Access::read_write),
                     use(spare_.values, Touches::all, Access::read_write), reads(options_.count), flip(), bits_.mask(),
                     count_, std::uint32_t{in_place() ? 1U : 0U}, arguments...);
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

  void clear(Part part) const {
    const auto words = static_cast<std::uint32_t>(part.bytes / 4);
    kernels_[SortKernel::clear](cmd_, Threads{words}, writes((*this)[part]), words);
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

  Call checks_;
  std::string_view name_;
  const SortKernels& kernels_;
  Commands& cmd_;
  SortData data_;
  const SortOptions& options_;
  BitRange bits_;
  std::uint32_t count_;
  Scratch borrowed_;
  Bytes scratch_;
  SortColumns<std::byte> spare_;
};

/// One dispatch of a sort. `index` tells those of one kernel apart.
struct SortStep {
  SortKernel kernel;
  std::string name;
  std::uint32_t index = 0;
};

[[nodiscard]] inline std::vector<std::string> step_names(const std::vector<SortStep>& steps) {
  std::vector<std::string> names;
  names.reserve(steps.size());
  for (const SortStep& step : steps) names.push_back(step.name);
  return names;
}

/// Has `dispatch` record each step. The kernels are compiled first, so that a failure there leaves nothing recorded.
template <class Dispatch>
void record_steps(const SortCall& call, const std::vector<SortStep>& steps, Dispatch dispatch) {
  for (const SortStep& step : steps) static_cast<void>(call.kernels()[step.kernel]);
  const Commands::Step whole = call.cmd().step("sort");
  for (const SortStep& step : steps) {
    const Commands::Step named = call.cmd().step(step.name);
    if (&step == &steps.front()) call.declare_whole_words();
    dispatch(step);
    if (&step == &steps.back()) call.declare_whole_words();
  }
}

/// As in shaders/sort_local.comp.
enum class LocalWork : std::uint32_t { runs, list, windows, crowded, oversize };

/// As in shaders/plan.glsl.
inline constexpr std::uint32_t merge_ways = 8;
[[nodiscard]] constexpr std::uint32_t merge_rounds(std::uint32_t count, std::uint32_t run) noexcept {
  std::uint32_t rounds = 0;
  for (std::uint64_t merged = run; merged < count; merged *= merge_ways) ++rounds;
  return rounds;
}

}  // namespace scoria::detail
