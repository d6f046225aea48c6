#pragma once

#include <cstdint>

#include <scoria/algorithm/call.hpp>
#include <scoria/algorithm/generated/search.hpp>
#include <scoria/algorithm/number.hpp>

namespace scoria {

/// Each count is one element, read on the device and clamped to its span.
struct SearchOptions {
  /// How many values to look up. Later positions stay untouched.
  Span<const std::uint32_t> count = {};
  /// How many elements of the sorted span to search.
  Span<const std::uint32_t> sorted_count = {};
};

namespace detail {

class UntypedSearch {
 public:
  UntypedSearch(const Device& device, NumberType type)
      : device_(device),
        type_(type),
        kernel_(device, type.choose(spirv::search, spirv::search_wide),
                {.name = "search", .constants = {{0, threads}, {1, std::uint32_t{type.kind}}}}) {}

  void record(Commands& cmd, const ConstBytes& sorted, const ConstBytes& values, const Span<std::uint32_t>& positions,
              const SearchOptions& options, bool upper) const {
    const Call call("Search", device_, cmd);
    const std::uint32_t sorted_capacity = call.length("the sorted span", sorted.size() / type_.bytes);
    const std::uint32_t capacity = call.length("the span of values", values.size() / type_.bytes);
    call.expect_size("the span of positions", positions.size(), capacity, "one for each value");
    call.expect_count("the count", options.count);
    call.expect_count("the sorted count", options.sorted_count);
    call.expect_usable({{"the sorted span", sorted.bytes()},
                        {"the span of values", values.bytes()},
                        {"the count", options.count.bytes()},
                        {"the sorted count", options.sorted_count.bytes()}},
                       {{"the span of positions", positions.bytes()}});
    if (capacity == 0) return;

    const auto step = cmd.step("search");
    kernel_(cmd, grid_for(device_, divide_up(capacity, threads)), reads(sorted), reads(values), writes(positions),
            reads(options.sorted_count), reads(options.count), sorted_capacity, capacity, upper ? 1U : 0U);
  }

 private:
  static constexpr std::uint32_t threads = 128;

  Device device_;
  NumberType type_;
  Kernel kernel_;
};

}  // namespace detail

/// Looks up many values in a span that is sorted in ascending order: -0 equals +0, and NaNs are equal and last.
/// `positions` is as long as `values` and overlaps no other span. It takes no scratch.
template <Number T>
class Search {
 public:
  explicit Search(const Device& device) : search_(device, detail::number_type<T>) {}

  /// `positions[i]` is the number of sorted elements that are less than `values[i]`.
  void lower_bound(Commands& cmd, const Span<const T>& sorted, const Span<const T>& values,
                   const Span<std::uint32_t>& positions, const SearchOptions& options = {}) const {
    search_.record(cmd, detail::bytes_of(sorted), detail::bytes_of(values), positions, options, false);
  }

  /// `positions[i]` is the number of sorted elements that are less than or equal to `values[i]`.
  void upper_bound(Commands& cmd, const Span<const T>& sorted, const Span<const T>& values,
                   const Span<std::uint32_t>& positions, const SearchOptions& options = {}) const {
    search_.record(cmd, detail::bytes_of(sorted), detail::bytes_of(values), positions, options, true);
  }

 private:
  detail::UntypedSearch search_;
};

}  // namespace scoria
