#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

#include <scoria/detail/algorithm/tile_kernel.hpp>
#include <scoria/detail/sort/generated/merge_path.hpp>
#include <scoria/sort/merge.hpp>

namespace scoria::detail {

/// The shape for bare 32-bit keys was measured on an H100. A tile is at most 15 KiB, and values take registers.
[[nodiscard]] inline TileTuning merge_tuning(const DeviceInfo& info, NumberType key, bool has_values) {
  return tuning_row<TileTuning>(info,
                                {{{Architecture::cpu}, {64, 5}},
                                 {any_device_with(256),
                                  {256, key.is_wide() ? 7U
                                        : has_values  ? 11U
                                                      : 15U}}},
                                {128, 11});
}

SCORIA_DETAIL_INLINE UntypedMerge::UntypedMerge(const Device& device, NumberType key, std::uint32_t value_bytes,
                                                const std::optional<TileTuning>& tuning)
    : key_(key),
      value_bytes_(value_bytes),
      tuning_(tuning.value_or(merge_tuning(device.info(), key, value_bytes != 0))),
      kernel_(device, spirv::merge_path, tile_kernel("merge", tuning_, key, value_bytes / 4)) {}

SCORIA_DETAIL_INLINE void UntypedMerge::record(Commands& cmd, const Input& a, const Input& b, const Bytes& keys,
                                               const Bytes& values, const MergeOptions& options) const {
  const Call call("Merge", kernel_.device(), cmd);
  const std::uint32_t a_capacity = call.length("the first input", a.keys.size() / key_.bytes);
  const std::uint32_t b_capacity = call.length("the second input", b.keys.size() / key_.bytes);
  const std::uint32_t capacity = call.length("the output", keys.size() / key_.bytes);
  call.expect_size("the output", capacity, std::size_t{a_capacity} + b_capacity, "one for each key of both inputs");
  const auto expect_values = [&](const char* name, const ByteRange& range, std::uint32_t key_count) {
    call.expect_size(name, static_cast<std::size_t>(range.size / value_bytes_), key_count, "one for each key");
    call.expect_aligned(name, range, 4);
  };
  if (value_bytes_ != 0) {
    expect_values("the first span of values", a.values.bytes(), a_capacity);
    expect_values("the second span of values", b.values.bytes(), b_capacity);
    expect_values("the output's span of values", values.bytes(), capacity);
  }
  call.expect_count("the first count", options.a_count);
  call.expect_count("the second count", options.b_count);
  call.expect_usable({{"the first input", a.keys.bytes()},
                      {"the second input", b.keys.bytes()},
                      {"the first span of values", a.values.bytes()},
                      {"the second span of values", b.values.bytes()},
                      {"the first count", options.a_count.bytes()},
                      {"the second count", options.b_count.bytes()}},
                     {{"the output", keys.bytes()},
                      {"the output's span of values", values.bytes()},
                      {"scratch", options.scratch.bytes()}});
  if (capacity == 0) return;

  const Bytes splits = call.scratch(options.scratch, scratch_bytes(capacity));
  const std::uint32_t tiles = divide_up(capacity, tuning_.size());
  const auto dispatch = [&](std::uint32_t groups, const Bytes& keys_out, const Bytes& values_out, Access of_splits) {
    kernel_(cmd, grid_for(cmd.device(), groups), reads(a.keys), reads(b.keys), reads(a.values), reads(b.values),
            writes(keys_out), writes(values_out), BufferAccess{splits.bytes(), of_splits}, reads(options.a_count),
            reads(options.b_count), a_capacity, b_capacity, options.order == Order::descending ? ~0U : 0U);
  };
  const auto step = cmd.step("merge");
  if (tiles > 1) dispatch(divide_up(tiles - 1, tuning_.threads), {}, {}, Access::write);
  dispatch(tiles, keys, values, Access::read);
}

SCORIA_DETAIL_INLINE std::size_t UntypedMerge::scratch_bytes(std::size_t count) const {
  check_length("Merge", "the span for scratch_bytes", count);
  return count == 0 ? 0 : (count - 1) / tuning_.size() * sizeof(std::uint32_t);
}

}  // namespace scoria::detail
