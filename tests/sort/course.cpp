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
using detail::SortTypes;
using namespace detail::sort_layout;

// As in shaders/plan.glsl.
struct ListHead {
  std::uint32_t groups_x, groups_y, groups_z, entries;
};
struct Segment {
  std::uint64_t low, high, base;
  std::uint32_t shift, depth, splitters, buckets, begin, size, first_row, first_job;
  std::uint64_t padding;
};
// As in shaders/tally.glsl.
struct Tally {
  std::uint32_t varying_places, special, crowding, overflowed;
  std::array<std::uint32_t, 12> tickets;
};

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

  template <class T>
  [[nodiscard]] T read(std::size_t offset, std::size_t index) const {
    const std::size_t at = unit_bytes * offset + index * sizeof(T);
    if (at + sizeof(T) > bytes_.size()) throw std::out_of_range("A list of the sort runs past its scratch.");
    T item;
    std::memcpy(&item, bytes_.data() + at, sizeof(T));
    return item;
  }

 private:
  std::span<const std::byte> bytes_;
};

detail::SortPlan plan_of(const SortKernels& kernels, const Request& request) {
  return {kernels, detail::sort_shape(request.size, request.segments),
          std::min(request.bits, 8 * kernels.types().key.bytes), request.in_place, request.argsort};
}

std::uint32_t uses(std::span<const SortKernel> used, SortKernel kernel) {
  return static_cast<std::uint32_t>(std::count(used.begin(), used.end(), kernel));
}

void read_sweeps(const Lists& lists, const SortRooms& rooms, Course& course) {
  const auto tally = lists.read<Tally>(tally_at, 0);
  for (const std::uint32_t taken : tally.tickets) course.sweeps += taken != 0 ? 1 : 0;
  course.special_floats = tally.special;
  course.overflows = tally.overflowed;
  course.silences = course.sweeps != 0 && lists.read<std::uint32_t>(rooms.offsets.tables, 0) == 0 ? 1 : 0;
}

void read_passes(const Lists& lists, const SortRooms& rooms, std::uint32_t passes, Course& course) {
  for (std::uint32_t pass = 0; pass <= passes; ++pass) {
    const std::uint32_t list = job_list(pass);
    const std::uint32_t partitioned = course.even_tiles + course.splitter_tiles;
    for (const Job& job : lists.jobs(list, rooms.offsets.jobs, pass * rooms.offsets.job_room)) {
      const bool moved = (job.flags & in_order_flag) != 0;
      if (pass == passes) {
        ++(moved ? course.moved_windows : course.sorted_windows);
      } else if (moved) {
        ++course.moved_tiles;
      } else {
        ++(lists.segment(job.segment).depth == 0 ? course.even_tiles : course.splitter_tiles);
      }
    }
    if (course.even_tiles + course.splitter_tiles != partitioned) ++course.passes;
    if (const ListHead head = lists.head(list); head.groups_x * head.groups_y < head.entries) ++course.batched_steps;
  }
  course.oversize_buckets = lists.head(oversize_list).entries;
  if (passes != 1 || course.splitter_tiles == 0) return;
  const Segment root = lists.segment(rooms.offsets.segment_room);
  const auto splitter = [&](std::uint32_t index) {
    return lists.read<std::uint64_t>(rooms.offsets.splitters, root.splitters + index);
  };
  for (std::uint32_t i = 2; i < 1U << root.depth; ++i)
    course.tied_splitters += splitter(i - 1) - splitter(i - 2) <= 1 ? 1U : 0U;
}

std::uint32_t count_cut_posts(const detail::SortPlan& plan, std::span<const std::byte> scratch) {
  std::vector<std::array<std::uint32_t, 2>> posts(detail::divide_up(plan.shape().count, plan.route().post_stride));
  std::memcpy(posts.data(), &scratch[plan.scratch().posts.offset], posts.size() * sizeof posts[0]);
  return static_cast<std::uint32_t>(std::ranges::count_if(posts, [](const auto& post) { return post[1] != 0; }));
}

std::vector<SortKernel> kernels_at(const SortKernels& kernels, std::size_t size) {
  const auto used = plan_of(kernels, {size}).kernels();
  return {used.begin(), used.end()};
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
       {&Course::merges,          &Course::sweeps,         &Course::short_sweeps,  &Course::special_floats,
        &Course::silences,        &Course::overflows,      &Course::bare_windows,  &Course::passes,
        &Course::even_tiles,      &Course::splitter_tiles, &Course::moved_tiles,   &Course::tied_splitters,
        &Course::sorted_windows,  &Course::large_windows,  &Course::moved_windows, &Course::oversize_buckets,
        &Course::packed_segments, &Course::lone_segments,  &Course::piece_steps,   &Course::cut_posts,
        &Course::batched_steps}) {
    this->*count += other.*count;
  }
  return *this;
}

std::uint64_t scratch_for(const SortKernels& kernels, const Request& request) {
  return plan_of(kernels, request).scratch_bytes();
}

Course read_course(const SortKernels& kernels, const Request& request, std::span<const std::byte> scratch) {
  const detail::SortPlan plan = plan_of(kernels, request);
  const auto used = plan.kernels();
  Course course{.merges = uses(used, SortKernel::merge),
                .short_sweeps = std::min(uses(used, SortKernel::short_sweep), 1U),
                .piece_steps = uses(used, SortKernel::pieces) + uses(used, SortKernel::large_pieces)};
  if (course.piece_steps != 0) course.cut_posts = count_cut_posts(plan, scratch);
  if (uses(used, SortKernel::check_keys) + uses(used, SortKernel::check_offsets) == 0) return course;

  const SortTypes& types = kernels.types();
  const bool may_sweep = request.segments == nullptr && kernels.tuning().path != SortPath::portable &&
                         types.key.bytes <= 4 && types.value_bytes <= 4;
  const SortRooms rooms(kernels.tuning(), detail::sort_shape(request.size, request.segments), may_sweep);
  const Lists lists(rooms, scratch);
  if (uses(used, SortKernel::histogram) != 0) {
    read_sweeps(lists, rooms, course);
  } else if (course.piece_steps == 0) {
    read_passes(lists, rooms, uses(used, SortKernel::partition), course);
  }
  course.bare_windows = lists.head(bare_list).entries;
  for (const Job& job : lists.jobs(small_list, rooms.small_jobs_at)) {
    const bool shared = (job.flags & packed_flag) != 0 && job.tiles > 1;
    (shared ? course.packed_segments : course.lone_segments) += shared ? job.tiles : 1;
  }
  if (uses(used, SortKernel::large_finish) + uses(used, SortKernel::large_bare_finish) != 0)
    course.large_windows = course.sorted_windows + course.bare_windows;
  return course;
}

std::size_t first_size_with(const SortKernels& kernels, std::uint32_t passes) {
  const std::uint32_t tile = kernels.tuning().large_local.keys();
  std::size_t size = kernels.tuning().merge_up_to + std::size_t{1};
  for (std::size_t step = std::size_t{1} << 30U; step != 0; step /= 2) {
    if (passes_for(tile, static_cast<std::uint32_t>(size + step - 1)) < passes) size += step;
  }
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
  for (const SortTile& tile : {tuning.pass, tuning.short_pass, tuning.histogram, tuning.partition})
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
