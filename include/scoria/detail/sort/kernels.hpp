#pragma once

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <utility>

#include <scoria/detail/core/shared.hpp>
#include <scoria/detail/core/side_by_side.hpp>
#include <scoria/detail/core/vector.hpp>
#include <scoria/detail/sort/generated/sort_bare.hpp>
#include <scoria/detail/sort/generated/sort_check.hpp>
#include <scoria/detail/sort/generated/sort_finish.hpp>
#include <scoria/detail/sort/generated/sort_histogram.hpp>
#include <scoria/detail/sort/generated/sort_merge.hpp>
#include <scoria/detail/sort/generated/sort_merge_pieces.hpp>
#include <scoria/detail/sort/generated/sort_oversize.hpp>
#include <scoria/detail/sort/generated/sort_partition.hpp>
#include <scoria/detail/sort/generated/sort_segments.hpp>
#include <scoria/detail/sort/generated/sort_split.hpp>
#include <scoria/detail/sort/generated/sort_sweep.hpp>
#include <scoria/detail/sort/generated/sort_windows.hpp>
#include <scoria/detail/sort/layout.hpp>
#include <scoria/kernel/kernel.hpp>
#include <scoria/sort/options.hpp>
#include <scoria/sort/tuning.hpp>

namespace scoria::detail {

/// A shader with one of the tuning's tiles.
enum class SortKernel {
  small_runs,
  runs,
  large_runs,
  small_rows,
  rows,
  large_rows,
  pieces,
  large_pieces,
  merge,
  merge_pieces,
  check_keys,
  check_offsets,
  segments,
  small_segments,
  split,
  large_split,
  partition,
  histogram,
  sweep,
  short_sweep,
  windows,
  finish,
  large_finish,
  bare_finish,
  large_bare_finish,
  oversize,
};

/// Misfortunes that a sort must survive, brought about on purpose to test its fallbacks.
struct SortFaults {
  /// Shared atomics serve the odd lanes first.
  bool lane_order = false;
  /// Not 0: in a sweep, every tile with this period publishes nothing.
  std::uint32_t silent_tiles = 0;
  /// A sample shows only one key.
  bool blind_sample = false;
  /// Stands in for 2^31, the bytes and the keys at which one reach of the kernels (shaders/layout.glsl) ends.
  std::uint64_t reach_limit = std::uint64_t{1} << 31U;
};

/// The kernels of a sort for one set of types, each compiled when it is first needed.
class SortKernels {
 public:
  SortKernels(const Device& device, SortTypes types, const SortTuning& tuning, SortFaults faults = {},
              std::uint32_t reach = sort_layout::reach_near)
      : device_(device), types_(types), tuning_(tuning), faults_(faults), reach_(reach) {
    // Whoever changed `lanes` has suited `pass` to them, but may not know of `partition`.
    const std::uint32_t threads = tuning.partition.threads;
    if (threads < tuning.lanes || threads > (std::max)(16 * tuning.lanes, tuning.pass.threads))
      tuning_.partition = tuning.pass;
    check_sort_tuning(tuning_);
    // Lavapipe silently ends a shader's loops after 65,535 iterations in all.
    if (device.info().driver_id == VK_DRIVER_ID_MESA_LLVMPIPE) {
      most_tiles_ = most_tiles_ != 0 ? (std::min)(most_tiles_, 32U) : 32;
      patience_ = (std::min)(patience_, 16U);
    }
    if (reach != sort_layout::reach_huge)
      further_ = new_shared<const SortKernels>(device, types, tuning, faults, reach + 1);
  }

  /// The least reach that serves so many keys with so large a plan.
  [[nodiscard]] std::uint32_t reach_for(std::uint64_t count, std::uint64_t plan_bytes) const noexcept {
    const std::uint64_t limit = faults_.reach_limit;
    if (count >= limit || plan_bytes > limit) return sort_layout::reach_huge;
    return count * (std::max)(types_.key.bytes, 4U) > limit ? sort_layout::reach_far : sort_layout::reach_near;
  }

  [[nodiscard]] const SortKernels& with_reach(std::uint32_t reach) const noexcept {
    return reach > reach_ ? further_->with_reach(reach) : *this;
  }

  [[nodiscard]] bool is_compiled(SortKernel which) const noexcept {
    return slots_[static_cast<std::size_t>(which)].is_compiled;
  }

  [[nodiscard]] const Device& device() const noexcept { return device_; }
  [[nodiscard]] const SortTypes& types() const noexcept { return types_; }
  [[nodiscard]] const SortTuning& tuning() const noexcept { return tuning_; }

  [[nodiscard]] const Kernel& operator[](SortKernel which) const {
    Slot& slot = slots_[static_cast<std::size_t>(which)];
    const std::lock_guard lock(slot.mutex);
    if (!slot.kernel) slot.kernel.emplace(compile(which));
    slot.is_compiled = true;
    return *slot.kernel;
  }

  /// Whether the device has room for a bare finish: for its tile, its bins (shaders/tile_sort.glsl) and a few words
  /// more.
  [[nodiscard]] bool can_finish_bare(SortKernel which) const noexcept {
    const SortTile own = tile(which);
    const std::uint32_t bins = own.threads * (own.rows / 4 | 1U);
    const std::uint32_t words = sort_staged_words(own, 0) + bins + (has_certain_subgroups() ? 0 : own.threads) +
                                own.threads / tuning_.lanes + 64;
    return tuning_.path != SortPath::portable && 4 * words <= device_.info().limits.maxComputeSharedMemorySize;
  }

  /// That a workgroup of a sweep takes; 0 for any number.
  [[nodiscard]] std::uint32_t most_tiles() const noexcept { return most_tiles_; }

  /// See `sort_layout::batch_groups`.
  [[nodiscard]] std::uint32_t taper() const noexcept { return (std::min)(tuning_.partition_groups / 32 + 1, 512U) * 2; }

  /// Compiles those that are missing, side by side.
  void prepare(std::span<const SortKernel> wanted) const {
    Vector<SortKernel> missing;
    std::uint64_t seen = 0;
    for (const SortKernel which : wanted) {
      const std::uint64_t bit = std::uint64_t{1} << static_cast<unsigned>(which);
      if ((std::exchange(seen, seen | bit) & bit) == 0 && !is_compiled(which)) missing.push_back(which);
    }
    if (missing.empty()) return;
    run_side_by_side(missing.size(), [&](std::size_t i) { static_cast<void>((*this)[missing[i]]); });
  }

  [[nodiscard]] SortTile tile(SortKernel which) const noexcept {
    switch (which) {
      case SortKernel::check_keys:
      case SortKernel::check_offsets:
        return {tuning_.local.threads, 16};
      case SortKernel::partition:
        return tuning_.partition;
      case SortKernel::histogram:
        return tuning_.histogram;
      case SortKernel::sweep:
        return tuning_.pass;
      case SortKernel::short_sweep:
        return tuning_.short_pass;
      case SortKernel::small_runs:
      case SortKernel::small_rows:
      case SortKernel::small_segments:
        return tuning_.small_local;
      case SortKernel::runs:
      case SortKernel::rows:
      case SortKernel::pieces:
      case SortKernel::finish:
      case SortKernel::bare_finish:
        return tuning_.local;
      case SortKernel::large_runs:
      case SortKernel::large_rows:
      case SortKernel::large_pieces:
      case SortKernel::large_finish:
        return tuning_.large_local;
      case SortKernel::large_bare_finish:
        return narrow(tuning_.large_local);
      case SortKernel::split:
        return spread(tuning_.local);
      case SortKernel::large_split:
        return spread(tuning_.large_local);
      case SortKernel::windows:
        return {most_threads(512), 1};
      case SortKernel::oversize:
        return {most_threads(512), 10};
      default:
        return {128, 1};
    }
  }

 private:
  using Words = std::span<const std::uint32_t>;

  struct Slot {
    std::mutex mutex;
    std::optional<Kernel> kernel;
    /// Can be read without waiting for a thread that compiles.
    std::atomic<bool> is_compiled = false;
  };

  [[nodiscard]] std::uint32_t most_threads(std::uint32_t wanted) const noexcept {
    const VkPhysicalDeviceLimits& limits = device_.info().limits;
    return std::bit_floor(
        (std::min)({wanted, limits.maxComputeWorkGroupInvocations, limits.maxComputeWorkGroupSize[0]}));
  }

  /// Few workgroups split, so each does better with more threads.
  [[nodiscard]] SortTile spread(SortTile tile) const noexcept {
    return tile.rows >= 16 && tile.threads < most_threads(512) ? SortTile{2 * tile.threads, tile.rows / 2} : tile;
  }

  /// With 512 threads a bare finish takes so many registers that only one runs on each of NVIDIA's multiprocessors.
  [[nodiscard]] static SortTile narrow(SortTile tile) noexcept {
    return tile.threads > 256 && tile.rows <= 16 ? SortTile{tile.threads / 2, 2 * tile.rows} : tile;
  }

  [[nodiscard]] Kernel compile(SortKernel which) const {
    switch (which) {
      case SortKernel::check_keys:
      case SortKernel::check_offsets:
        return make(which, spirv::sort_check, {.name = "sort check"});
      case SortKernel::segments:
        return make(which, spirv::sort_segments, {.name = "sort segments"});
      case SortKernel::split:
      case SortKernel::large_split:
        return make_tiled(which, "sort split", spirv::sort_split, spirv::sort_split_portable);
      case SortKernel::partition:
        return make_tiled(which, "sort partition", for_keys(spirv::sort_partition, spirv::sort_partition_narrow),
                          spirv::sort_partition_portable);
      case SortKernel::histogram:
        return make(which, for_keys(spirv::sort_histogram, spirv::sort_histogram_narrow), {.name = "sort histogram"});
      case SortKernel::sweep:
      case SortKernel::short_sweep:
        return make_tiled(which, "sort sweep", for_keys(spirv::sort_sweep, spirv::sort_sweep_narrow), {});
      case SortKernel::windows:
        return make(which, spirv::sort_windows, {.name = "sort windows"});
      case SortKernel::bare_finish:
      case SortKernel::large_bare_finish:
        return make_tiled(which, "sort bare keys", for_keys(spirv::sort_bare, spirv::sort_bare_narrow), {});
      case SortKernel::merge:
        return make(which, for_keys(spirv::sort_merge, spirv::sort_merge_narrow), {.name = "sort merge"});
      case SortKernel::merge_pieces:
        return make(which, for_keys(spirv::sort_merge_pieces, spirv::sort_merge_pieces_narrow),
                    {.name = "sort merge pieces"});
      case SortKernel::oversize:
        return make(which, for_keys(spirv::sort_oversize, spirv::sort_oversize_narrow), {.name = "sort oversize"});
      default:
        return make_tiled(which, "sort finish", for_keys(spirv::sort_finish, spirv::sort_finish_narrow),
                          spirv::sort_finish_portable);
    }
  }

  /// Without narrow stores, keys of 8 and 16 bits are written with atomics.
  [[nodiscard]] Words for_keys(Words plain, Words narrow) const noexcept {
    return types_.key.bytes < 4 && device_.has(Feature::storage_8bit) && device_.has(Feature::storage_16bit) ? narrow
                                                                                                             : plain;
  }

  /// NVIDIA's subgroups have had 32 lanes in every shader of every generation.
  [[nodiscard]] bool has_certain_subgroups() const noexcept {
    return device_.info().driver_id == VK_DRIVER_ID_NVIDIA_PROPRIETARY && device_.has(Feature::full_subgroups) &&
           tuning_.path != SortPath::portable && tuning_.lanes == 32;
  }

  /// A kernel that holds a tile in registers, and uses subgroups unless the path is the portable one.
  [[nodiscard]] Kernel make_tiled(SortKernel which, const char* name, Words with_subgroups, Words portable) const {
    const DeviceInfo& info = device_.info();
    const bool uses_subgroups = tuning_.path != SortPath::portable;
    const bool one_size = info.smallest_subgroup_size == info.largest_subgroup_size;
    KernelOptions options{.name = name};
    if (uses_subgroups && !one_size && info.can_require_subgroup_size && device_.has(Feature::subgroup_size_control)) {
      options.subgroup_size = tuning_.lanes;
    }
    const bool sized = options.subgroup_size != 0 || (one_size && info.subgroup_size == tuning_.lanes);
    options.full_subgroups = uses_subgroups && sized && device_.has(Feature::full_subgroups);
    const bool ranks = which == SortKernel::partition || which == SortKernel::sweep || which == SortKernel::short_sweep;
    set(options, sort_layout::lanes_id, tuning_.lanes);
    set(options, sort_layout::lanes_in_step_id, info.driver_id == VK_DRIVER_ID_MESA_LLVMPIPE);
    set(options, sort_layout::verify_subgroups_id, !has_certain_subgroups());
    set(options, sort_layout::staged_words_id, sort_staged_words(tile(which), ranks ? tuning_.lanes : 0));
    set(options, sort_layout::trusts_atomics_id, tuning_.path == SortPath::atomic_sweep);
    set(options, sort_layout::fault_lane_order_id, faults_.lane_order);
    set(options, sort_layout::fault_blind_sample_id, faults_.blind_sample);
    set(options, sort_layout::look_ahead_id, tuning_.look_ahead);
    set(options, sort_layout::patience_id, patience_);
    set(options, sort_layout::fault_silent_tiles_id, faults_.silent_tiles);
    set(options, sort_layout::needs_tickets_id, tuning_.tickets);
    set(options, sort_layout::work_id, work_of(which));
    return make(which, uses_subgroups ? with_subgroups : portable, std::move(options));
  }

  [[nodiscard]] Kernel make(SortKernel which, Words words, KernelOptions options) const {
    const SortTypes types = which == SortKernel::check_offsets ? sort_types<std::uint32_t, void>() : types_;
    set(options, 0, tile(which).threads);
    set(options, sort_layout::rows_id, tile(which).rows);
    set(options, sort_layout::reach_id, reach_);
    set(options, sort_layout::taper_id, taper());
    set(options, sort_layout::key_bytes_id, types.key.bytes);
    set(options, sort_layout::key_is_float_id, types.key.is_float());
    set(options, sort_layout::value_words_id, types.value_bytes / 4);
    set(options, sort_layout::histogram_copies_id, tuning_.histogram_copies);
    return {device_, words, options};
  }

  [[nodiscard]] static std::uint32_t work_of(SortKernel which) noexcept {
    if (which <= SortKernel::large_runs) return sort_layout::work_runs;
    if (which <= SortKernel::large_rows) return sort_layout::work_rows;
    if (which <= SortKernel::large_pieces) return sort_layout::work_pieces;
    return which == SortKernel::small_segments ? sort_layout::work_small : sort_layout::work_windows;
  }

  static void set(KernelOptions& options, std::uint32_t id, auto value) { options.constants.emplace_back(id, value); }

  Device device_;
  SortTypes types_;
  SortTuning tuning_;
  SortFaults faults_;
  std::uint32_t reach_;
  std::uint32_t most_tiles_ = tuning_.most_tiles;
  std::uint32_t patience_ = tuning_.patience;
  std::shared_ptr<const SortKernels> further_;
  mutable std::array<Slot, static_cast<std::size_t>(SortKernel::oversize) + 1> slots_;
};

}  // namespace scoria::detail
