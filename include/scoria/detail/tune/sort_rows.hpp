#pragma once

// The work and the candidates for the rows of SortTuning.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <memory>
#include <type_traits>
#include <vector>

#include <scoria/detail/sort/row_fields.hpp>
#include <scoria/detail/tune/tuner.hpp>
#include <scoria/sort/radix_sort.hpp>
#include <scoria/sort/segmented_sort.hpp>

namespace scoria::detail {

/// Keys, with their positions as values unless `Value` is void, and the sorts of them.
template <class Key, class Value>
class SortTrial {
 public:
  /// The kinds of case. Skewed keys are the AND of three words, and rows hold uniform ones.
  enum Kind : std::uint32_t { uniform, skewed, in_rows };

  SortTrial(const Queue& queue, std::size_t most)
      : uniform_(made_up<Key>(queue, most, [](std::size_t i) { return key(uniform, i); })),
        skewed_(made_up<Key>(queue, most, [](std::size_t i) { return key(skewed, i); })),
        positions_(made_up<std::uint32_t>(queue, has_values ? most : 1, [](std::size_t i) { return i; })),
        keys_(queue, most),
        values_(queue, positions_.size()) {}

  [[nodiscard]] static TuningWork<SortTuning> work(const Queue& queue, std::size_t most) {
    std::vector<TuningCase> cases = cases_up_to(most, 1);
    cases.insert(cases.end() - 1, {{most / 4, skewed}, {most / 4 / row_length * row_length, in_rows}});
    std::ranges::stable_sort(cases, {}, &TuningCase::count);
    const auto dispatcher = [queue, trial = std::make_shared<SortTrial>(queue, most)](const SortTuning& tuning) {
      return JobMaker([trial, sorts = Sorts(queue.device(), tuning)](const TuningCase& given) {
        return TuningJob{[=](Commands& cmd) { trial->reset(cmd, given); },
                         [=](Commands& cmd) { trial->run(cmd, sorts, given); }, [=] { return trial->is_right(given); }};
      });
    };
    // Other sizes and options take other kernels, which must fit the device too.
    const auto vet = [queue](const SortTuning& tuning) {
      const UntypedSort sort(queue.device(), sort_types<Key, Value>(), tuning);
      constexpr std::size_t past_all_thresholds = std::size_t{1} << 27U;
      run_side_by_side(2, [&](std::size_t i) { sort.prepare(past_all_thresholds, i == 1); });
    };
    return {cases, dispatcher, vet};
  }

 private:
  static constexpr bool has_values = !std::is_void_v<Value>;
  static constexpr std::size_t row_length = 5000;

  struct Sorts {
    Sorts(const Device& device, const SortTuning& tuning) : whole(device, tuning), segmented(device, tuning) {}

    RadixSort<Key, Value> whole;
    SegmentedSort<Key, Value> segmented;
  };

  static Key key(std::uint32_t kind, std::uint64_t i) noexcept {
    return static_cast<Key>(kind == skewed ? scramble(3 * i) & scramble(3 * i + 1) & scramble(3 * i + 2) : scramble(i));
  }

  void reset(Commands& cmd, const TuningCase& given) const {
    cmd.copy((given.kind == skewed ? skewed_ : uniform_).subspan(0, given.count), keys_.first(given.count));
    if (has_values) cmd.copy(positions_.subspan(0, given.count), values_.first(given.count));
  }

  void run(Commands& cmd, const Sorts& sorts, const TuningCase& given) const {
    const auto sort = [&](const auto&... spans) {
      given.kind == in_rows ? sorts.segmented(cmd, spans..., Segments::rows(row_length)) : sorts.whole(cmd, spans...);
    };
    if constexpr (has_values) {
      sort(keys_.first(given.count), values_.first(given.count));
    } else {
      sort(keys_.first(given.count));
    }
  }

  /// In order and stable, and with the input's sum of hashes of key, value and row.
  [[nodiscard]] bool is_right(const TuningCase& given) {
    const Key* keys = keys_.read(given.count);
    const std::uint32_t* values = has_values ? values_.read(given.count) : nullptr;
    const auto row = [&](std::size_t i) { return given.kind == in_rows ? i / row_length : 0; };
    const auto hash = [&](std::size_t i, Key bits, std::uint64_t value) {
      return scramble(scramble(bits) + (has_values ? value << 32U : 0) + row(i));
    };
    const auto follows = [&](std::size_t i) {
      if (i == 0 || keys[i - 1] < keys[i] || row(i - 1) != row(i)) return true;
      return keys[i - 1] == keys[i] && (!has_values || values[i - 1] < values[i]);
    };
    const auto surplus = [&](std::size_t i) {
      return hash(i, keys[i], has_values ? values[i] : 0) - hash(i, key(given.kind, i), i);
    };
    return holds_for_all(given.count, follows) && host_sum(given.count, surplus) == 0;
  }

  Span<Key> uniform_;
  Span<Key> skewed_;
  Span<std::uint32_t> positions_;
  Output<Key> keys_;
  Output<std::uint32_t> values_;
};

/// `best` with each of `values` in `field`.
template <class Field>
void add_variants(std::vector<SortTuning>& all, const SortTuning& best, Field SortTuning::*field,
                  std::initializer_list<std::type_identity_t<Field>> values) {
  for (const Field& value : values) all.emplace_back(best).*field = value;
}

[[nodiscard]] inline std::vector<TuningRound<SortTuning>> sort_rounds(const Tuner& tuner, std::size_t key_bytes,
                                                                      std::size_t value_bytes) {
  if (tuner.is_cpu()) {
    return {[](SortTuning best) {
      best.small_local = best.local = best.large_local = {(std::max)(best.lanes, 64U), 4};
      return std::vector{best};
    }};
  }
  DeviceInfo as_hopper = tuner.device().info();
  as_hopper.architecture = Architecture::nvidia_hopper;
  const SortTuning hopper = sort_tuning(as_hopper, key_bytes, value_bytes);
  const std::uint32_t units = as_hopper.compute_units.value_or(64);

  // The ways of ranking, and Hopper's row: whole, without its sweeps, and only those.
  const auto paths = [=](const SortTuning& best) {
    std::vector<SortTuning> all;
    if (best.path == SortPath::portable) return all;
    add_variants(all, best, &SortTuning::path, {SortPath::atomic_sweep, SortPath::ballot_sweep});
    if (hopper.lanes != best.lanes) return all;
    all.push_back(hopper);
    if (key_bytes > 4) return all;
    add_variants(all, hopper, &SortTuning::sweep_up_to, {0});
    SortTuning& swept = all.emplace_back(hopper);
    for (const auto tile : {&SortTuning::local, &SortTuning::large_local, &SortTuning::partition})
      swept.*tile = best.*tile;
    return all;
  };
  const auto thresholds = [=](const SortTuning& best) {
    std::vector<SortTuning> all;
    add_variants(all, best, &SortTuning::merge_up_to, {1U << 14U, 1U << 17U});
    add_variants(all, best, &SortTuning::partition_groups, {4 * units, 16 * units});
    if (best.sweep_up_to != 0) add_variants(all, best, &SortTuning::pass_groups, {units, 2 * units, 4 * units});
    return all;
  };
  const auto tiles = [](const SortTuning& best) {
    std::vector<SortTuning> all;
    add_variants(all, best, &SortTuning::partition, {{256, 8}, {256, 12}, {256, 16}, {512, 8}});
    add_variants(all, best, &SortTuning::large_local, {best.local, {2 * best.local.threads, best.local.rows}});
    return all;
  };
  return {paths, tiles, thresholds};
}

template <class Key, class Value>
void add_sort_row(Tuner& tuner) {
  constexpr std::size_t value_bytes = std::is_void_v<Value> ? 0 : 4;
  // Each thread that compiles holds the scratch of a sort.
  const std::size_t most = tuner.most_elements(std::size_t{1} << 25U, 12 * (sizeof(Key) + value_bytes));
  tuner.add<SortTuning>(
      sort_row(sizeof(Key), value_bytes), 3, table_sort_tuning(tuner.device(), sizeof(Key), value_bytes),
      [queue = tuner.queue(), most] { return SortTrial<Key, Value>::work(queue, most); },
      sort_rounds(tuner, sizeof(Key), value_bytes));
}

inline void add_sort_rows(Tuner& tuner) {
  add_sort_row<std::uint32_t, void>(tuner);
  add_sort_row<std::uint32_t, std::uint32_t>(tuner);
  add_sort_row<std::uint64_t, std::uint32_t>(tuner);
  add_sort_row<std::uint64_t, void>(tuner);
}

}  // namespace scoria::detail
