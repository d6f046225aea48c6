#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <memory>

#include <scoria/algorithm/search.hpp>
#include <scoria/detail/algorithm/generated/search.hpp>
#include <scoria/detail/algorithm/generated/search_index.hpp>
#include <scoria/detail/algorithm/tile_kernel.hpp>
#include <scoria/detail/core/shared.hpp>
#include <scoria/detail/dispatch/kernel_family.hpp>

namespace scoria::detail {

SCORIA_DETAIL_INLINE UntypedSearch::UntypedSearch(const Device& device, NumberType type, const SearchTuning& tuning)
    : type_(type), tuning_(checked(tuning)), kernels_(new_shared<const KernelFamily>(device)) {
  static_cast<void>(search_kernel());
}

SCORIA_DETAIL_INLINE const Kernel& UntypedSearch::search_kernel() const {
  return kernels_->get(spirv::search, tile_kernel("search", {tuning_.threads}, type_));
}

SCORIA_DETAIL_INLINE void UntypedSearch::record(Commands& cmd, const ConstBytes& sorted, const ConstBytes& values,
                                                const Span<std::uint32_t>& positions, const SearchOptions& options,
                                                bool upper) const {
  const Call call("Search", kernels_->device(), cmd);
  const std::uint32_t sorted_capacity = call.length("the sorted span", sorted.size() / type_.bytes);
  const std::uint32_t capacity = call.length("the span of values", values.size() / type_.bytes);
  call.expect_size("the span of positions", positions.size(), capacity, "one for each value");
  call.expect_count("the count", options.count);
  call.expect_count("the sorted count", options.sorted_count);
  call.expect_usable({{"the sorted span", sorted.bytes()},
                      {"the span of values", values.bytes()},
                      {"the count", options.count.bytes()},
                      {"the sorted count", options.sorted_count.bytes()}},
                     {{"the span of positions", positions.bytes()}, {"scratch", options.scratch.bytes()}});
  if (capacity == 0) return;

  const Bytes index = call.scratch(options.scratch, scratch_bytes(sorted_capacity, capacity));
  const auto dispatch = [&](const Kernel& kernel, std::size_t threads, const BufferAccess& of_positions,
                            Access of_index) {
    kernel(cmd, grid_for(kernel.device(), divide_up(threads, tuning_.threads)), reads(sorted), reads(values),
           of_positions, BufferAccess{index.bytes(), of_index}, reads(options.sorted_count), reads(options.count),
           sorted_capacity, capacity, upper ? 1U : 0U, levels(sorted_capacity, capacity));
  };
  const Kernel* build_index =
      index.empty() ? nullptr
                    : &kernels_->get(spirv::search_index, tile_kernel("search index", {tuning_.threads}, type_));
  const auto step = cmd.step("search");
  if (build_index != nullptr) dispatch(*build_index, index.size() / type_.bytes, {}, Access::write);
  dispatch(search_kernel(), capacity, writes(positions), Access::read);
}

SCORIA_DETAIL_INLINE std::size_t UntypedSearch::scratch_bytes(std::size_t sorted_count, std::size_t count) const {
  check_length("Search", "the span for scratch_bytes", (std::max)(sorted_count, count));
  std::size_t entries = 0;
  for (std::uint32_t level = levels(sorted_count, count); level != 0; --level) {
    entries += algorithm_constants::search_level_entries(static_cast<std::uint32_t>(sorted_count), level);
  }
  return entries * type_.bytes;
}

SCORIA_DETAIL_INLINE std::uint32_t UntypedSearch::levels(std::size_t sorted_count, std::size_t count) const noexcept {
  if ((std::min)(sorted_count, count) < tuning_.indexed_from || count < sorted_count / 32) return 0;
  std::uint32_t found = 0;
  while ((sorted_count >>= algorithm_constants::search_fan_bits) != 0) ++found;
  return found;
}

}  // namespace scoria::detail
