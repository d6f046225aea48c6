#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <mutex>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include <scoria/kernel/kernel.hpp>
#include <scoria/sort/generated/sort_clear.hpp>
#include <scoria/sort/generated/sort_count.hpp>
#include <scoria/sort/generated/sort_histogram.hpp>
#include <scoria/sort/generated/sort_local.hpp>
#include <scoria/sort/generated/sort_merge.hpp>
#include <scoria/sort/generated/sort_pass.hpp>
#include <scoria/sort/generated/sort_plan.hpp>
#include <scoria/sort/generated/sort_scan.hpp>
#include <scoria/sort/generated/sort_segments.hpp>
#include <scoria/sort/generated/sort_windows.hpp>
#include <scoria/sort/options.hpp>
#include <scoria/sort/tuning.hpp>

namespace scoria::detail {

enum class SortKernel {
  clear,
  histogram,
  plan,
  pass,
  mirroring_pass,
  short_pass,
  count,
  scan,
  windows,
  small_local,
  local,
  large_local,
  finish,
  large_finish,
  merge,
  segments,
};

/// Misbehaviour that a device is allowed, brought about on purpose to test the fallbacks.
struct SortFaults {
  /// Shared atomics serve the odd lanes first.
  bool lane_order = false;
  /// Not 0: every tile with this period publishes nothing.
  std::uint32_t silent_tiles = 0;
};

/// The kernels of a sort for one set of types, each compiled when it is first needed.
class SortKernels {
 public:
  /// The workgroup of the kernels that have no tile. Every device allows it.
  static constexpr std::uint32_t plain_threads = 128;

  SortKernels(const Device& device, SortTypes types, const SortTuning& tuning, SortFaults faults = {})
      : device_(device), types_(types), tuning_(tuning), faults_(faults) {
    check_sort_tuning(tuning);
  }

  [[nodiscard]] const Device& device() const noexcept { return device_; }
  [[nodiscard]] const SortTypes& types() const noexcept { return types_; }
  [[nodiscard]] const SortTuning& tuning() const noexcept { return tuning_; }

  [[nodiscard]] const Kernel& operator[](SortKernel which) const {
    const std::lock_guard lock(mutex_);
    std::optional<Kernel>& kernel = kernels_[static_cast<std::size_t>(which)];
    if (!kernel) kernel.emplace(compile(which));
    return *kernel;
  }

  [[nodiscard]] SortTile tile(SortKernel which) const noexcept {
    switch (which) {
      case SortKernel::histogram:
        return tuning_.histogram;
      case SortKernel::pass:
      case SortKernel::mirroring_pass:
      case SortKernel::count:
      case SortKernel::scan:
        return tuning_.pass;
      case SortKernel::short_pass:
        return tuning_.short_pass;
      case SortKernel::small_local:
        return tuning_.small_local;
      case SortKernel::local:
      case SortKernel::finish:
        return tuning_.local;
      case SortKernel::large_local:
        return tuning_.large_local;
      case SortKernel::large_finish:
        return large_finish_tile();
      case SortKernel::merge:
      case SortKernel::segments:
        return {(std::min)(plain_threads, tuning_.local.keys()), tuning_.short_segment};
      default:
        return {plain_threads, 1};
    }
  }

 private:
  using Words = std::span<const std::uint32_t>;
  using Constants = std::vector<SpecializationConstant>;

  /// Where a thread has the registers, fewer threads hold the tile, so that several workgroups run at once.
  [[nodiscard]] SortTile large_finish_tile() const noexcept {
    const SortTile large = tuning_.large_local;
    const bool narrows = types_.key_bytes <= 4 && large.threads > tuning_.local.threads && large.rows <= 16;
    return narrows ? SortTile{large.threads / 2, large.rows * 2} : large;
  }

  [[nodiscard]] Kernel compile(SortKernel which) const {
    switch (which) {
      case SortKernel::clear:
        return make(which, "sort clear", spirv::sort_clear);
      case SortKernel::histogram:
        return make(which, "sort histogram", for_keys(spirv::sort_histogram, spirv::sort_histogram_narrow),
                    {{14, tuning_.histogram_copies}});
      case SortKernel::plan:
        return make(which, "sort plan", spirv::sort_plan);
      case SortKernel::pass:
      case SortKernel::mirroring_pass:
      case SortKernel::short_pass:
        return make_ranking(which, "sort pass", for_keys(spirv::sort_pass, spirv::sort_pass_narrow),
                            spirv::sort_pass_portable,
                            {{9, tuning_.look_ahead},
                             {10, tuning_.patience},
                             {11, faults_.silent_tiles},
                             {12, tuning_.path != SortPath::portable},
                             {13, tuning_.tickets},
                             {19, which == SortKernel::mirroring_pass}});
      case SortKernel::count:
        return make(which, "sort count", spirv::sort_count);
      case SortKernel::scan:
        return make(which, "sort scan", spirv::sort_scan, {{5, tuning_.lanes}});
      case SortKernel::windows:
        return make(which, "sort windows", spirv::sort_windows);
      case SortKernel::merge:
        return make(which, "sort merge", for_keys(spirv::sort_merge, spirv::sort_merge_narrow));
      case SortKernel::segments:
        return make(which, "sort segments", for_keys(spirv::sort_segments, spirv::sort_segments_narrow),
                    {{15, tuning_.small_local.keys()}, {16, tuning_.local.keys()}});
      default:
        return make_ranking(which, "sort local", for_keys(spirv::sort_local, spirv::sort_local_narrow),
                            spirv::sort_local_portable,
                            {{17, which == SortKernel::finish || which == SortKernel::large_finish}});
    }
  }

  /// Without narrow stores, keys of 8 and 16 bits are written with atomics.
  [[nodiscard]] Words for_keys(Words plain, Words narrow) const noexcept {
    return types_.key_bytes < 4 && device_.has(Feature::storage_8bit) && device_.has(Feature::storage_16bit) ? narrow
                                                                                                             : plain;
  }

  /// A counter is a whole word where there is room for that, and otherwise half of one.
  [[nodiscard]] std::uint32_t counter_sharers(SortKernel which, bool certain) const noexcept {
    // With whole words a short pass takes more registers than let two workgroups run at once.
    if (tuning_.path != SortPath::atomic_sweep || which == SortKernel::short_pass) return 2;
    const SortTile shape = tile(which);
    const bool is_pass = which == SortKernel::pass || which == SortKernel::mirroring_pass;
    const std::uint32_t staged = is_pass ? shape.keys() * divide_up(types_.key_bytes, 4U) : shape.keys() / 32 * 33;
    const std::uint32_t words = staged + sort_ranking_words(shape.threads, tuning_.lanes, 1, certain);
    return 4 * words <= device_.info().limits.maxComputeSharedMemorySize ? 1 : 2;
  }

  [[nodiscard]] Kernel make_ranking(SortKernel which, const char* name, Words with_subgroups, Words portable,
                                    Constants constants) const {
    const DeviceInfo& info = device_.info();
    const bool uses_subgroups = tuning_.path != SortPath::portable;
    const bool one_size = info.smallest_subgroup_size == info.largest_subgroup_size;
    KernelOptions options;
    if (uses_subgroups && !one_size && info.can_require_subgroup_size && device_.has(Feature::subgroup_size_control)) {
      options.subgroup_size = tuning_.lanes;
    }
    const bool sized = options.subgroup_size != 0 || (one_size && info.subgroup_size == tuning_.lanes);
    options.full_subgroups = uses_subgroups && sized && device_.has(Feature::full_subgroups);
    const bool certain = has_certain_subgroups(info.driver_id, options.full_subgroups);
    constants.insert(
        constants.end(),
        {{5, tuning_.lanes}, {6, !certain}, {7, tuning_.path == SortPath::atomic_sweep}, {8, faults_.lane_order}});
    constants.emplace_back(18, counter_sharers(which, certain));
    return make(which, name, uses_subgroups ? with_subgroups : portable, std::move(constants), std::move(options));
  }

  [[nodiscard]] Kernel make(SortKernel which, const char* name, Words words, Constants constants = {},
                            KernelOptions options = {}) const {
    constants.insert(constants.end(),
                     {{0, tile(which).threads},
                      {1, tile(which).rows},
                      {2, types_.key_bytes},
                      {3, types_.kind == SortTypes::Kind::floating && which != SortKernel::mirroring_pass},
                      {4, types_.value_bytes / 4}});
    options.name = name;
    options.constants = std::move(constants);
    return {device_, words, options};
  }

  Device device_;
  SortTypes types_;
  SortTuning tuning_;
  SortFaults faults_;
  mutable std::mutex mutex_;
  mutable std::array<std::optional<Kernel>, static_cast<std::size_t>(SortKernel::segments) + 1> kernels_;
};

}  // namespace scoria::detail
