// What a sort refuses, before anything is recorded.
#pragma once

#include <cstddef>
#include <cstdint>

#include <scoria/algorithm/segments.hpp>
#include <scoria/detail/dispatch/call.hpp>
#include <scoria/detail/sort/data.hpp>
#include <scoria/sort/options.hpp>

namespace scoria::detail {

[[nodiscard]] inline std::uint32_t checked_sort_count(std::uint64_t count) {
  if (count > sort_limit) {
    fail(ErrorKind::invalid_argument, "A sort of ", count, " keys was asked for; the limit is ", sort_limit,
         ". Sort in pieces.");
  }
  return static_cast<std::uint32_t>(count);
}

[[nodiscard]] inline std::uint32_t checked_segment_count(const Segments& segments, std::uint32_t keys) {
  constexpr std::size_t most_by_offsets = std::size_t{1} << 31U;
  const std::size_t count = segments.count_in(keys);
  if (segments.row_length() == 0 && count > most_by_offsets) {
    fail(ErrorKind::invalid_argument, "The offsets give ", count, " segments; the limit of a sort is ", most_by_offsets,
         ". Sort in pieces.");
  }
  return static_cast<std::uint32_t>(count);
}

/// The bits of a key that count.
struct BitRange {
  std::uint32_t begin;
  std::uint32_t end;

  BitRange(const SortTypes& types, const SortOptions& options)
      : begin(options.begin_bit), end(options.end_bit.value_or(8 * types.key.bytes)) {
    const std::uint32_t bits = 8 * types.key.bytes;
    if (begin > end || end > bits) {
      fail(ErrorKind::invalid_argument, "The bit range [", begin, ", ", end, ") is not within the key's ", bits,
           " bits.");
    }
    if (end - begin != bits && types.key.kind != ScalarKind::unsigned_integer) {
      fail(ErrorKind::invalid_argument, "A bit range is for unsigned keys. Leave begin_bit and end_bit out.");
    }
  }

  [[nodiscard]] std::uint64_t mask() const noexcept {
    return begin == end ? 0 : (UINT64_MAX >> (64 - (end - begin))) << begin;
  }
  [[nodiscard]] std::uint32_t size() const noexcept { return end - begin; }
};

inline void check_sort_lengths(const Call& checks, const SortTypes& types, const SortData& data) {
  const std::uint32_t count = checked_sort_count(data.source.keys.size() / types.key.bytes);
  if (!data.argsort)
    checks.expect_size("the output keys", data.result.keys.size() / types.key.bytes, count, "one for each key");
  if (types.value_bytes == 0) return;
  if (!data.argsort)
    checks.expect_size("values", data.source.values.size() / types.value_bytes, count, "one for each key");
  checks.expect_size("the output values", data.result.values.size() / types.value_bytes, count, "one for each key");
}

inline void check_sort_spans(const Call& checks, const SortTypes& types, const SortData& data,
                             const ConstWords& offsets, const SortOptions& options) {
  check_sort_lengths(checks, types, data);
  checks.expect_count("count", options.count);
  const bool keys_stay = is_in_place(data.result.keys.bytes(), data.source.keys.bytes());
  const bool values_stay = is_in_place(data.result.values.bytes(), data.source.values.bytes());
  checks.expect_usable({{"the input keys", keys_stay ? ByteRange{} : data.source.keys.bytes()},
                        {"the input values", values_stay ? ByteRange{} : data.source.values.bytes()},
                        {"count", options.count.bytes()},
                        {"the offsets", offsets.bytes()}},
                       {{"keys", data.result.keys.bytes()},
                        {"values", data.result.values.bytes()},
                        {"scratch", options.scratch.bytes()}});
  if (!data.result.values.empty() && keys_stay != values_stay)
    checks.refuse("only one of keys and values is its own output. Sort both in place, or neither.");
  for (const ByteRange& keys : {data.source.keys.bytes(), data.result.keys.bytes()})
    checks.expect_aligned("keys", keys, types.key.bytes);
  for (const ByteRange& values : {data.source.values.bytes(), data.result.values.bytes()})
    checks.expect_aligned("values", values, 4);
  checks.expect_aligned("scratch", options.scratch.bytes(), 16);
}

}  // namespace scoria::detail
