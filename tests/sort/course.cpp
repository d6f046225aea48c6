#include "sort/course.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <stdexcept>

#include <scoria/detail/sort/plan.hpp>

namespace scoria::test {
namespace {

using detail::SortKernel;
using detail::SortKernels;
using detail::SortRooms;

// As in shaders/plan.glsl.
struct ListHead {
  std::uint32_t groups_x, groups_y, groups_z, entries;
};
struct Job {
  std::uint32_t begin, size, origin, first_row, tiles, skip, flags, segment;
};
struct Segment {
  std::uint64_t low, high, base;
  std::uint32_t shift, depth, splitters, buckets, begin, size, first_row, first_job;
  std::uint64_t padding;
};
constexpr std::uint32_t in_order_flag = 4;
constexpr std::uint32_t packed_flag = 8;
constexpr std::uint32_t segments_at = 64 + 4096 / 4;

/// The lists, with which the scratch ends.
class Lists {
 public:
  Lists(const SortRooms& rooms, std::span<const std::byte> scratch)
      : bytes_(scratch.last(detail::round_up(rooms.bytes(), 256))) {}

  [[nodiscard]] ListHead head(std::uint32_t list) const { return read<ListHead>(0, list); }
  [[nodiscard]] Segment segment(std::uint32_t index) const { return read<Segment>(segments_at, index); }

  /// Those that are not empty.
  [[nodiscard]] std::vector<Job> jobs(std::uint32_t list, std::uint32_t offset, std::uint32_t first = 0) const {
    std::vector<Job> found;
    for (std::uint32_t i = 0, count = head(list).entries; i < count; ++i) {
      if (const Job job = read<Job>(offset, first + i); job.size != 0) found.push_back(job);
    }
    return found;
  }

 private:
  template <class T>
  [[nodiscard]] T read(std::size_t offset, std::size_t index) const {
    const std::size_t at = 16 * offset + index * sizeof(T);
    if (at + sizeof(T) > bytes_.size()) throw std::out_of_range("A list of the sort runs past its scratch.");
    T item;
    std::memcpy(&item, bytes_.data() + at, sizeof(T));
    return item;
  }

  std::span<const std::byte> bytes_;
};

detail::SortPlan plan_of(const SortKernels& kernels, const Request& request) {
  return {kernels, detail::sort_shape(request.size, request.segments),
          std::min(request.bits, 8 * kernels.types().key_bytes), request.in_place, request.argsort};
}

std::uint32_t uses(const std::vector<SortKernel>& used, SortKernel kernel) {
  return static_cast<std::uint32_t>(std::count(used.begin(), used.end(), kernel));
}

std::uint32_t passes_in(const std::vector<SortKernel>& used) {
  return uses(used, SortKernel::partition) + uses(used, SortKernel::short_partition);
}

std::vector<SortKernel> kernels_at(const SortKernels& kernels, std::size_t size) {
  return plan_of(kernels, {size}).kernels();
}

/// The first size after `size` that takes other kernels, or one past `largest`.
std::size_t next_change(const SortKernels& kernels, std::size_t size, std::size_t largest) {
  const std::vector<SortKernel> before = kernels_at(kernels, size);
  for (std::size_t step = 1; step != 0;) {
    const bool same = size + step <= largest && kernels_at(kernels, size + step) == before;
    size += same ? step : 0;
    step = same ? std::min(2 * step, size / 8 + 1) : step / 2;
  }
  return size + 1;
}

}  // namespace

Course& Course::operator+=(const Course& other) {
  for (const auto count :
       {&Course::merges, &Course::passes, &Course::short_passes, &Course::even_tiles, &Course::splitter_tiles,
        &Course::moved_tiles, &Course::sorted_windows, &Course::large_windows, &Course::moved_windows,
        &Course::oversize_buckets, &Course::packed_segments, &Course::lone_segments, &Course::batched_steps}) {
    this->*count += other.*count;
  }
  return *this;
}

std::uint64_t scratch_for(const SortKernels& kernels, const Request& request) {
  return plan_of(kernels, request).scratch_bytes();
}

Course read_course(const SortKernels& kernels, const Request& request, std::span<const std::byte> scratch) {
  const std::vector<SortKernel> used = plan_of(kernels, request).kernels();
  const std::uint32_t passes = passes_in(used);
  Course course{.merges = uses(used, SortKernel::merge)};
  if (passes == 0 && uses(used, SortKernel::segments) == 0) return course;

  const SortRooms rooms(kernels.tuning(), detail::sort_shape(request.size, request.segments));
  const Lists lists(rooms, scratch);
  for (std::uint32_t pass = 0; pass <= passes; ++pass) {
    const std::uint32_t list = SortRooms::job_list(pass);
    const std::uint32_t partitioned = course.even_tiles + course.splitter_tiles;
    for (const Job& job : lists.jobs(list, rooms.offsets.jobs, pass * rooms.offsets.job_room)) {
      const bool moved = (job.flags & in_order_flag) != 0;
      if (pass == passes) {
        ++(moved ? course.moved_windows : course.sorted_windows);
      } else {
        ++(moved                                   ? course.moved_tiles
           : lists.segment(job.segment).depth == 0 ? course.even_tiles
                                                   : course.splitter_tiles);
      }
    }
    if (course.even_tiles + course.splitter_tiles != partitioned) ++course.passes;
    if (const ListHead head = lists.head(list); head.groups_x * head.groups_y < head.entries) ++course.batched_steps;
  }
  for (const Job& job : lists.jobs(SortRooms::small_list, rooms.small_jobs_at)) {
    const bool shared = (job.flags & packed_flag) != 0 && job.tiles > 1;
    (shared ? course.packed_segments : course.lone_segments) += shared ? job.tiles : 1;
  }
  course.oversize_buckets = lists.head(SortRooms::oversize_list).entries;
  if (uses(used, SortKernel::short_partition) != 0) course.short_passes = course.passes;
  if (uses(used, SortKernel::large_finish) != 0) course.large_windows = course.sorted_windows;
  return course;
}

std::size_t first_size_with(const SortKernels& kernels, std::uint32_t passes) {
  std::size_t size = 1;
  while (passes_in(kernels_at(kernels, size)) < passes) size = next_change(kernels, size, sort_limit);
  return size;
}

std::vector<std::size_t> boundary_sizes(const SortKernels& kernels, std::size_t largest) {
  const SortTuning& tuning = kernels.tuning();
  const std::size_t with_passes = first_size_with(kernels, 1);
  std::vector<std::size_t> sizes;
  const auto add = [&](std::size_t edge) {
    if (edge <= largest) sizes.insert(sizes.end(), {edge - 1, edge, edge + 1});
  };
  add(1);
  add(tuning.lanes);
  for (const SortTile& tile : {tuning.pass, tuning.short_pass, tuning.histogram})
    add((with_passes / tile.keys() + 2) * tile.keys());
  for (std::size_t size = 2; size <= largest;) {
    size = next_change(kernels, size, largest + 1);
    add(size - 1);
  }
  std::sort(sizes.begin(), sizes.end());
  sizes.erase(std::unique(sizes.begin(), sizes.end()), sizes.end());
  return sizes;
}

}  // namespace scoria::test
