#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <optional>

#include <scoria/algorithm/segments.hpp>
#include <scoria/command/commands.hpp>
#include <scoria/sort/options.hpp>
#include <scoria/sort/tuning.hpp>

#include "sort/problem.hpp"

namespace bench {

struct SortArguments {
  scoria::Span<std::byte> keys{};
  scoria::Span<std::uint32_t> values{};
  std::optional<scoria::Segments> segments{};
  scoria::SortOptions options{};
};

/// A RadixSort or a SegmentedSort without its types.
struct Sorter {
  std::function<void(scoria::Commands&, const SortArguments&)> record;
  std::function<std::size_t(const SortArguments&)> scratch_bytes;
};

/// It serves every problem that agrees with `problem` in the type of key, in having values and in having segments.
Sorter make_sorter(const scoria::Device& device, const Problem& problem,
                   const std::optional<scoria::SortTuning>& tuning = {});

}  // namespace bench
