// What a sort did on the device. Nothing else in the tests knows its plan or the layout of its scratch.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <vector>

#include <scoria/algorithm/segments.hpp>
#include <scoria/detail/sort/kernels.hpp>

namespace scoria::test {

/// Counts of one sort, or the sums of several.
struct Course {
  /// The rounds of merging that were recorded.
  std::uint32_t merges = 0;
  /// The sweeps that handed out tickets: all that ordered keys, unless each tile had a workgroup of its own.
  std::uint32_t sweeps = 0;
  /// Sorts whose sweeps had the short tile, met a -0 or a NaN, heard nothing of the first tile, and stood in for a
  /// finish.
  std::uint32_t short_sweeps = 0;
  std::uint32_t special_floats = 0;
  std::uint32_t silences = 0;
  std::uint32_t overflows = 0;
  /// The jobs of the finish for bare keys.
  std::uint32_t bare_windows = 0;
  /// The passes that partitioned a tile.
  std::uint32_t passes = 0;
  /// The tiles of passes: cut into evenly spaced buckets, cut at splitters, and only moved.
  std::uint32_t even_tiles = 0;
  std::uint32_t splitter_tiles = 0;
  std::uint32_t moved_tiles = 0;
  /// The splitters of a lone pass that leave the bucket before them one number at most.
  std::uint32_t tied_splitters = 0;
  /// The jobs of the finish: sorted, of those with the large tile, and only moved.
  std::uint32_t sorted_windows = 0;
  std::uint32_t large_windows = 0;
  std::uint32_t moved_windows = 0;
  std::uint32_t oversize_buckets = 0;
  /// Short segments that shared a workgroup with others, and those that had a small one to themselves.
  std::uint32_t packed_segments = 0;
  std::uint32_t lone_segments = 0;
  /// Sorts that took their segments in pieces, and the posts in segments that were cut.
  std::uint32_t piece_steps = 0;
  std::uint32_t cut_posts = 0;
  /// The passes and finishes in which a workgroup took several jobs.
  std::uint32_t batched_steps = 0;

  Course& operator+=(const Course& other);
  friend bool operator==(const Course&, const Course&) = default;
};

/// All that the host's plan depends on. Null `segments` mean the whole span.
struct Request {
  std::size_t size = 0;
  const Segments* segments = nullptr;
  std::uint32_t bits = 64;
  bool in_place = true;
  bool argsort = false;
};

[[nodiscard]] std::uint64_t scratch_for(const detail::SortKernels& kernels, const Request& request);

/// From the `scratch_for` bytes that the sort was given.
[[nodiscard]] Course read_course(const detail::SortKernels& kernels, const Request& request,
                                 std::span<const std::byte> scratch);

/// The fewest keys that are not merged, and for which passes number this many.
[[nodiscard]] std::size_t first_size_with(const detail::SortKernels& kernels, std::uint32_t passes);

/// The sizes up to `largest` at which a sort changes its kernels or fills a tile, with their neighbours.
[[nodiscard]] std::vector<std::size_t> boundary_sizes(const detail::SortKernels& kernels, std::size_t largest);

}  // namespace scoria::test
