#pragma once

#include <cstdint>

#include <scoria/algorithm/search.hpp>
#include <scoria/detail/algorithm/generated/search.hpp>
#include <scoria/detail/dispatch/call.hpp>

namespace scoria::detail {

SCORIA_DETAIL_INLINE UntypedSearch::UntypedSearch(const Device& device, NumberType type, const SearchTuning& tuning)
    : type_(type),
      tuning_(checked(tuning)),
      kernel_(device, type.choose(spirv::search, spirv::search_wide),
              {.name = "search", .constants = {{0, tuning.threads}, {1, type.kind_constant()}}}) {}

SCORIA_DETAIL_INLINE void UntypedSearch::record(Commands& cmd, const ConstBytes& sorted, const ConstBytes& values,
                                                const Span<std::uint32_t>& positions, const SearchOptions& options,
                                                bool upper) const {
  const Call call("Search", kernel_.device(), cmd);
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
  kernel_(cmd, grid_for(kernel_.device(), divide_up(capacity, tuning_.threads)), reads(sorted), reads(values),
          writes(positions), reads(options.sorted_count), reads(options.count), sorted_capacity, capacity,
          upper ? 1U : 0U);
}

}  // namespace scoria::detail
