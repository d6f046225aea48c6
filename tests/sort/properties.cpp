// Seeded random sorts against std::stable_sort. A test of a path also checks that the path was taken.
#include <algorithm>
#include <array>
#include <bit>
#include <random>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>
#include <scoria/detail/sort/launcher.hpp>

#include "sort/trial.hpp"
#include "support/gpu.hpp"
#include "support/refusal.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;
using detail::SortFaults;
using detail::SortKernels;
using Kind = ScalarKind;

constexpr SortTypes u32_keys{{4, Kind::unsigned_integer}, 0};
constexpr SortTypes u32_pairs{{4, Kind::unsigned_integer}, 4};
constexpr SortTypes u64_pairs{{8, Kind::unsigned_integer}, 4};

/// Trials with one set of kernels.
class Trials {
 public:
  Trials(const Gpu& gpu, const SortTypes& types, const SortTuning& tuning, SortFaults faults = {})
      : queue_(gpu.queue),
        kernels_(gpu.device, types, tuning, faults),
        random_(types.key.bytes * 10000 + types.value_bytes * 10 + static_cast<std::uint64_t>(tuning.path)) {}
  Trials(const Gpu& gpu, const SortTypes& types, SortPath path, SortFaults faults = {})
      : Trials(gpu, types, small_tuning(gpu.device, path), faults) {}

  Course operator()(const Trial& trial) {
    const Course course = run_trial(queue_, kernels_, trial, random_);
    total += course;
    return course;
  }

  /// A size that takes this many passes and leaves tiles part full.
  [[nodiscard]] std::size_t size_for(std::uint32_t passes) const {
    const std::size_t first = first_size_with(kernels_, passes);
    return first + first / 4 + 3;
  }

  [[nodiscard]] const SortKernels& kernels() const { return kernels_; }
  [[nodiscard]] std::uint32_t tile() const { return kernels_.tuning().local.keys(); }
  [[nodiscard]] Trial draw(std::size_t size) { return draw_trial(kernels_.types(), size, random_); }

  void boundaries(std::size_t largest) {
    for (const std::size_t size : boundary_sizes(kernels_, largest)) (*this)(draw(size));
  }

  /// Each spread, as it is or with random options.
  void spreads(std::initializer_list<std::size_t> sizes) {
    for (int spread = 0; spread < spread_count; ++spread) {
      for (const std::size_t size : sizes) {
        Trial trial = random_() % 2 == 0 ? draw(size) : Trial{size};
        trial.spread = static_cast<Spread>(spread);
        (*this)(trial);
      }
    }
  }

  void segments(int trials, std::size_t size) {
    for (int i = 0; i < trials; ++i) {
      const auto longest = static_cast<std::uint32_t>(i % 3 == 0 ? size : i % 3 == 1 ? 2 * tile() : 20);
      (*this)(draw_segments(kernels_.types(), size, longest, random_));
    }
  }

  /// Merges, and passes or sweeps.
  void whole_spans() {
    boundaries(size_for(3));
    spreads({tile() - 27, size_for(1), first_size_with(kernels_, 3)});
    // So few numbers get buckets of their own, whatever was drawn above.
    CHECK((*this)({.size = size_for(3), .spread = Spread::special}).moved_tiles > 0);
  }

  /// Segments of every length, which take no kernel for rows.
  void offsets(int trials) {
    for (int i = 0; i < trials; ++i) {
      Trial trial = draw_segments(kernels_.types(), 3000, i % 2 == 0 ? 3000 : 20, random_);
      if (trial.row_length == 0) (*this)(trial);
    }
  }

  Course total;

 private:
  Queue queue_;
  SortKernels kernels_;
  std::mt19937_64 random_;
};

constexpr std::array forms{Form::in_place, Form::copy, Form::argsort};

void check_every_turn_of_passes_was_taken(const Course& total) {
  CHECK(total.merges > 0);
  CHECK(total.even_tiles > 0);
  CHECK(total.splitter_tiles > 0);
  CHECK(total.moved_tiles > 0);
  CHECK(total.sorted_windows > 0);
  CHECK(total.moved_windows > 0);
}

TEST_CASE("Each path sorts pairs stably at every boundary") {
  const SortPath path = GENERATE(SortPath::atomic_sweep, SortPath::ballot_sweep, SortPath::portable);
  const Gpu gpu;
  Trials run(gpu, u32_pairs, path);
  run.whole_spans();
  run.segments(9, run.size_for(3));
  check_every_turn_of_passes_was_taken(run.total);
  CHECK(run.total.packed_segments > 0);
  CHECK(run.total.lone_segments > 0);
  CHECK((run.total.sweeps == 0) == (path == SortPath::portable));
  CHECK((run.total.batched_steps > 0) == (path == SortPath::atomic_sweep));
}

TEST_CASE("Passes and sweeps sort with subgroups of any size", "[subgroups]") {
  const SortPath path = GENERATE(SortPath::atomic_sweep, SortPath::ballot_sweep);
  const Gpu gpu;
  SortTuning tuning = small_tuning(gpu.device, path);
  tuning.sweep_up_to = 4000;
  Trials run(gpu, u32_pairs, tuning);
  for (const Spread spread : {Spread::uniform, Spread::few_values, Spread::zipf, Spread::nearly_sorted}) {
    CHECK(run({.size = 3900, .spread = spread}).sweeps > 0);
    if (path == SortPath::ballot_sweep) CHECK(run({.size = 4100, .spread = spread}).passes == 3);
    // Only the warps with empty rows rank by ballots then.
    if (path == SortPath::atomic_sweep && spread == Spread::uniform) CHECK(run({.size = 4100}).passes == 3);
  }
}

TEST_CASE("Keys and values of every size sort in passes") {
  const auto [types, path] = GENERATE(table<SortTypes, SortPath>({
      {{{4, Kind::floating}, 0}, SortPath::atomic_sweep},
      {{{4, Kind::signed_integer}, 12}, SortPath::ballot_sweep},
      {u64_pairs, SortPath::atomic_sweep},
      {{{8, Kind::floating}, 0}, SortPath::ballot_sweep},
      {{{2, Kind::floating}, 8}, SortPath::portable},
  }));
  const Gpu gpu;
  Trials run(gpu, types, path);
  run.whole_spans();
  run.offsets(12);
  check_every_turn_of_passes_was_taken(run.total);
  CHECK(run.total.packed_segments > 0);
}

TEST_CASE("Short keys of every type sort in sweeps") {
  const auto [types, path] = GENERATE(table<SortTypes, SortPath>({
      {u32_pairs, SortPath::atomic_sweep},
      {u32_pairs, SortPath::ballot_sweep},
      {u32_keys, SortPath::ballot_sweep},
      {{{4, Kind::floating}, 0}, SortPath::atomic_sweep},
      {{{4, Kind::floating}, 4}, SortPath::ballot_sweep},
      {{{2, Kind::floating}, 4}, SortPath::atomic_sweep},
      {{{2, Kind::signed_integer}, 0}, SortPath::atomic_sweep},
      {{{1, Kind::unsigned_integer}, 4}, SortPath::ballot_sweep},
  }));
  const Gpu gpu;
  Trials run(gpu, types, sweeping_tuning(gpu.device, path));
  run.spreads({577, 3301});
  for (const std::uint32_t count : {0U, 1U, 191U, 192U, 193U, 3072U, 3073U, UINT32_MAX})
    run({.size = 4099, .spread = Spread::rare_special, .device_count = count});
  CHECK(run.total.sweeps > 0);
  CHECK(run.total.passes == 0);
  const bool floats = types.key.is_float();
  CHECK(run({.size = 4099, .spread = Spread::rare_special}).special_floats == (floats ? 1 : 0));
  CHECK(run({.size = 4099, .spread = Spread::outlier}).special_floats == 0);
}

TEST_CASE("Bytes sort in runs and in segments") {
  const Gpu gpu;
  Trials run(gpu, {{1, Kind::signed_integer}, 0}, SortPath::portable);
  run.spreads({200, 700});
  run.offsets(12);
  CHECK(run.total.merges > 0);
  CHECK(run.total.passes > 0);
  CHECK(run.total.packed_segments > 0);
}

TEST_CASE("Values of 1 KiB sort") {
  const Gpu gpu;
  Trials run(gpu, {{4, Kind::unsigned_integer}, 1024}, SortPath::portable);
  for (const Form form : {Form::in_place, Form::copy})
    CHECK(run({.size = run.size_for(2), .spread = Spread::zipf, .form = form}).passes == 2);
}

TEST_CASE("The sweeps follow the keys") {
  const Gpu gpu;
  Trials run(gpu, u32_pairs, sweeping_tuning(gpu.device, SortPath::ballot_sweep));
  for (const Form form : forms) {
    CAPTURE(form);
    // In place, an odd number of them leaves the keys to be copied home.
    for (const std::uint32_t bits : {0U, 1U, 8U, 9U, 16U, 17U, 24U, 25U})
      CHECK(run({.size = 1000, .form = form, .begin_bit = 7, .end_bit = 7 + bits}).sweeps == (bits + 7) / 8);
    // One key is enough to make a digit count.
    CHECK(run({.size = 1000, .spread = Spread::outlier, .form = form}).sweeps == 4);
    for (const std::uint32_t mask : {0xFF00U, 0xFF0000FFU, 0xFFFF00FFU}) {
      const auto digits = static_cast<std::uint32_t>(std::popcount(mask) / 8);
      CHECK(run({.size = 1000, .form = form, .mask = mask}).sweeps == digits);
    }
    for (const Trial& in_order : {Trial{1000, Spread::sorted, form}, Trial{1000, Spread::equal, form},
                                  Trial{1000, Spread::reversed, form, Order::descending}}) {
      CHECK(run(in_order).sweeps == 0);
    }
    run({.size = 4000, .form = form, .device_count = UINT32_MAX, .replays = 12});
  }
}

TEST_CASE("Bare integers take two sweeps and a finish, and all sweeps if a bucket overflows") {
  const Gpu gpu;
  Trials run(gpu, {{4, Kind::signed_integer}, 0}, sweeping_tuning(gpu.device, SortPath::atomic_sweep));
  for (const Form form : {Form::in_place, Form::copy}) {
    const Order order = form == Form::copy ? Order::descending : Order::ascending;
    const Course below = run({.size = 3999, .form = form, .order = order});
    CHECK((below.sweeps == 4 && below.bare_windows == 0));
    const Course finished = run({.size = 4000, .form = form, .order = order});
    CHECK((finished.sweeps == 2 && finished.bare_windows > 0 && finished.overflows == 0));
    const Course uneven = run({.size = 4000, .spread = Spread::and_of_three, .form = form, .order = order});
    CHECK((uneven.sweeps == 4 && uneven.bare_windows == 0));
    const Course stood_in =
        run({.size = 400 * run.tile(), .spread = Spread::hidden_crowd, .form = form, .order = order});
    CHECK((stood_in.sweeps == 6 && stood_in.overflows == 1));
    run({.size = 9000, .form = form, .device_count = 7000, .replays = 12});
  }
}

TEST_CASE("Segments of bare integers that fit a tile take the bare finish") {
  const Gpu gpu;
  SortTuning tuning = small_tuning(gpu.device, SortPath::atomic_sweep);
  tuning.finish_from = 0;
  Trials run(gpu, u32_keys, tuning);
  const std::uint32_t tile = run.tile();
  const std::vector<std::uint32_t> offsets{3, 3 + tile, 5 + tile, 2 * tile, 9 * tile};
  for (int spread = 0; spread < spread_count; ++spread) {
    Trial trial = run.draw(9 * tile + 1);
    trial = {trial.size, static_cast<Spread>(spread), trial.form, trial.order};
    trial.offsets = offsets;
    CHECK(run(trial).bare_windows == 2);
    trial.end_bit = 31;
    CHECK(run(trial).bare_windows == 0);
  }
  run.offsets(8);
}

TEST_CASE("The passes follow the keys") {
  const Gpu gpu;
  Trials run(gpu, u32_pairs, SortPath::atomic_sweep);
  const std::size_t size = run.size_for(3);
  for (const Form form : forms) {
    CAPTURE(form);
    for (const std::uint32_t passes : {1U, 2U, 3U}) {
      const Course uniform = run({.size = run.size_for(passes), .form = form});
      CHECK(uniform.passes == passes);
      CHECK(uniform.even_tiles > uniform.splitter_tiles);
      // A count on the device takes only the passes that it needs.
      const auto count = static_cast<std::uint32_t>(run.size_for(passes));
      CHECK(run({.size = size, .form = form, .device_count = count}).passes == passes);
    }
    CHECK(run({.size = size, .spread = Spread::blobs, .form = form}).splitter_tiles > 0);

    // A frequent key gets a bucket to itself, which is only moved from then on.
    CHECK(run({.size = size, .spread = Spread::special, .form = form}).moved_windows > 0);
    CHECK(run({.size = run.size_for(1), .spread = Spread::outlier, .form = form, .mask = 0xFF000001}).tied_splitters >
          0);

    for (const Trial& in_order : {Trial{size, Spread::sorted, form}, Trial{size, Spread::equal, form},
                                  Trial{size, Spread::reversed, form, Order::descending}}) {
      const Course course = run(in_order);
      CHECK(course.passes + course.sorted_windows == 0);
      CHECK((course.moved_windows == 0) == (form == Form::in_place));
    }

    for (const std::uint32_t count : {0U, 1U, 2U, UINT32_MAX}) run({.size = size, .form = form, .device_count = count});
    run({.size = size, .form = form, .device_count = UINT32_MAX, .replays = 4});
  }
  CHECK(run({.size = run.size_for(4)}).passes == 4);
  // The check of the order must find the one pair, wherever it is.
  for (int i = 0; i < 40; ++i) CHECK(run({.size = run.size_for(1), .spread = Spread::one_swap}).passes == 1);
}

TEST_CASE("Without sweeps, a few bits take one pass") {
  const Gpu gpu;
  Trials run(gpu, u32_pairs, SortPath::portable);
  const std::size_t size = run.size_for(3);
  for (const Form form : forms) {
    CHECK(run({.size = size, .form = form, .begin_bit = 7, .end_bit = 7}).passes == 0);
    CHECK(run({.size = size, .form = form, .begin_bit = 13, .end_bit = 16}).passes == 1);
  }
}

TEST_CASE("Segments take the way that suits their length") {
  const Gpu gpu;
  Trials run(gpu, u32_pairs, SortPath::atomic_sweep);
  const auto longest = static_cast<std::uint32_t>(run.size_for(3));
  const std::uint32_t tile = run.tile();
  for (const Form form : forms) {
    CAPTURE(form);
    const auto rows = [&](std::uint32_t length, std::size_t count) {
      return run({.size = length * count, .spread = Spread::repeats, .form = form, .row_length = length});
    };
    // Rows that fit a tile share workgroups, and need no list.
    for (const std::uint32_t length : {1U, 3U, tile / 2, tile}) CHECK(rows(length, 50) == Course{});
    CHECK(rows(tile + 1, 9).passes == 1);
    CHECK(rows(longest, 3).passes == 3);
    for (std::uint32_t length = 2; length <= tile / 2 + 1; length += 1 + length / 4) rows(length, 11);

    // Empty segments by the hundred, then one of every way, and elements outside at both ends.
    std::vector<std::uint32_t> offsets(700, 5);
    for (const std::uint32_t length : {1U, longest, 2U, 0U, tile, 7U, tile / 2, 3 * tile, 1U, 9 * tile, 0U, 0U})
      offsets.push_back(offsets.back() + length);
    const std::size_t size = offsets.back() + 9;
    CHECK(run({.size = size, .form = form, .offsets = offsets}).passes == 3);
    run({.size = size, .form = form, .device_count = longest / 2, .offsets = offsets, .replays = 3});
    run({.size = size, .form = form, .end_bit = 0, .offsets = offsets});
    run({.size = size, .form = form, .begin_bit = 3, .end_bit = 9, .offsets = offsets});
    run({.size = size, .form = form, .offsets = {7}});
    run({.size = size, .form = form, .offsets = {7, UINT32_MAX - 1, UINT32_MAX}});
  }
}

/// Up to 40 segments need no lists.
SortTuning tuning_for_pieces(const Device& device, SortPath path) {
  SortTuning tuning = small_tuning(device, path);
  tuning.merge_pieces_below = 1U << 20U;
  tuning.partition_groups = 80;
  return tuning;
}

TEST_CASE("Segments of few keys are sorted in pieces, which are merged") {
  const auto [types, path] = GENERATE(table<SortTypes, SortPath>({
      {u32_pairs, SortPath::atomic_sweep},
      {{{8, Kind::floating}, 12}, SortPath::ballot_sweep},
      {{{1, Kind::signed_integer}, 0}, SortPath::portable},
  }));
  const Gpu gpu;
  Trials run(gpu, types, tuning_for_pieces(gpu.device, path));
  const std::uint32_t tile = run.tile();
  for (const Form form : forms) {
    if (form == Form::argsort && types.value_bytes != 4) continue;
    // Two, three, four, eight and more pieces each take another way through the merge.
    for (const std::uint32_t length : {tile + 1, 2 * tile, 2 * tile + 1, 4 * tile, 8 * tile - 3, 17 * tile + 5}) {
      const Course rows = run({.size = 3 * length, .spread = Spread::repeats, .form = form, .row_length = length});
      CHECK(rows == Course{.piece_steps = 1, .cut_posts = detail::divide_up(3 * length, tile / 2)});
    }
    for (const std::size_t empty_ones : {1U, 5000U}) {
      CAPTURE(form, empty_ones);
      std::vector<std::uint32_t> offsets(empty_ones, 5);
      for (const std::uint32_t length :
           {1U, tile + 1, tile + 1, 2U, 0U, tile, 7U, tile / 2, tile / 2 + 1, 9 * tile, 0U})
        offsets.push_back(offsets.back() + length);
      const std::size_t size = offsets.back() + 9;
      const Course course = run({.size = size, .spread = Spread::few_values, .form = form, .offsets = offsets});
      CHECK((course.piece_steps == 1 && course.cut_posts >= 22 && course.passes == 0));
      CHECK((course.packed_segments + course.lone_segments == 0) == (empty_ones == 1));
      run({.size = size, .form = form, .device_count = 2 * tile, .offsets = offsets, .replays = 4});
    }
    CHECK(run({.size = tile, .form = form, .offsets = {1, 9, UINT32_MAX}}) == Course{.piece_steps = 1});
  }
  run.segments(24, 3000);
  CHECK(run.total.passes == 0);
}

TEST_CASE("Segments take pieces only while their merge is short") {
  const Gpu gpu;
  SortTuning tuning = tuning_for_pieces(gpu.device, SortPath::atomic_sweep);
  const std::uint32_t tile = tuning.local.keys();
  tuning.merge_pieces_below = 12 * tile;
  Trials run(gpu, u32_pairs, tuning);
  CHECK(run({.size = 9 * tile - 1, .offsets = {0, 9, 3 * tile}}).piece_steps == 1);
  CHECK(run({.size = 9 * tile, .offsets = {0, 9, 3 * tile}}).passes == 1);
  CHECK(run({.size = 10 * tile, .row_length = 2 * tile}).piece_steps == 1);
  CHECK(run({.size = 12 * tile, .row_length = 2 * tile}).passes == 1);
}

TEST_CASE("Offsets that fall touch nothing outside the spans") {
  const Gpu gpu;
  const bool in_pieces = GENERATE(false, true);
  Trials run(gpu, u32_pairs, (in_pieces ? tuning_for_pieces : small_tuning)(gpu.device, SortPath::atomic_sweep));
  std::mt19937_64 random(1);
  for (int i = 0; i < 30; ++i) {
    Trial trial = run.draw(3000);
    trial.device_count.reset();
    trial.offsets.resize(2 + (random() % 2000 >> (i % 8)));
    for (std::uint32_t& offset : trial.offsets) offset = static_cast<std::uint32_t>(random() % 3000);
    // Each of these claims the span many times over, or once but for a single fall.
    if (i % 2 == 0) std::sort(trial.offsets.begin(), trial.offsets.end());
    trial.offsets[random() % (trial.offsets.size() - 1)] = i % 3 == 0 ? UINT32_MAX : 3000;
    const Course course = run(trial);
    const Course only_pieces{.piece_steps = 1, .cut_posts = course.cut_posts};
    CHECK(course == (in_pieces && trial.own_scratch ? only_pieces : Course{}));
  }
  CHECK((run.total.cut_posts != 0) == in_pieces);
}

TEST_CASE("Runs are merged in one, two and three rounds") {
  const Gpu gpu;
  SortTuning tuning = small_tuning(gpu.device, SortPath::atomic_sweep);
  tuning.merge_up_to = UINT32_MAX;
  Trials run(gpu, u64_pairs, tuning);
  for (std::uint32_t rounds = 1, size = run.tile(); rounds <= 3; ++rounds, size *= 8) {
    for (const Form form : forms) {
      run({.size = size, .spread = Spread::few_values, .form = form});
      const Trial trial{.size = size + 1, .spread = Spread::zipf, .form = form, .device_count = size + 1, .replays = 4};
      CHECK(run(trial).merges == rounds);
    }
  }
}

TEST_CASE("A tile whose keys crowd into one bin, and tie in their marks, sorts") {
  const Gpu gpu;
  Trials run(gpu, u64_pairs, SortPath::atomic_sweep);
  // The outlier stretches the range, so that the top bits of all other keys are 0.
  for (const std::uint32_t size : {run.tile() / 2 + 1, run.tile()}) {
    for (const std::uint64_t mask : {UINT64_MAX, UINT64_MAX << 14U, UINT64_MAX << 16U | 3U})
      CHECK(run({.size = size, .spread = Spread::outlier, .mask = mask}) == Course{});
  }
}

TEST_CASE("The device's own tuning sorts at every boundary") {
  const Gpu gpu;
  SortTuning tuning = sort_tuning(gpu.device, 4, 4);
  // A CPU would merge every size.
  tuning.merge_up_to = std::min(tuning.merge_up_to, 1U << 16U);
  Trials run(gpu, u32_pairs, tuning);
  run.boundaries(run.size_for(1));
  const Course grouped = run({.size = run.size_for(1), .spread = Spread::groups});
  CHECK((grouped.passes > 0) == (run.size_for(1) > tuning.sweep_up_to));
  // Only tickets tell how many sweeps ran.
  const Course swept = run({.size = 300'000, .end_bit = 16});
  CHECK((tuning.tickets ? swept.sweeps == 2 : swept.short_sweeps == 1));
}

TEST_CASE("The settings of NVIDIA's row sort") {
  const Gpu gpu;
  const SortTypes types = GENERATE(u32_keys, SortTypes{{4, Kind::floating}, 4});
  SortTuning tuning = nvidia_like_tuning(gpu.device);
  if (types.value_bytes != 0) tuning.sweep_up_to = 4100;
  Trials run(gpu, types, tuning);
  run.spreads({1999, 4099});
  CHECK(run({.size = 1999}).short_sweeps == 1);
  CHECK(run({.size = 2000}).short_sweeps == 0);
  // Each tile has a workgroup, and none takes a ticket.
  CHECK(run({.size = 1999, .device_count = 3 * tuning.short_pass.keys()}).sweeps == 0);
  if (types.value_bytes == 0) {
    CHECK(run({.size = 4099}).bare_windows > 0);
  } else {
    run.spreads({4101});
    CHECK(run.total.large_windows > 0);
  }
}

TEST_CASE("Tiles that never publish are counted by the tiles after them") {
  const Gpu gpu;
  const std::uint32_t period = GENERATE(1U, 19U);
  Trials run(gpu, {{4, Kind::floating}, 4},
             sweeping_tuning(gpu.device, period == 1 ? SortPath::ballot_sweep : SortPath::atomic_sweep),
             {.silent_tiles = period});
  for (const Spread spread : {Spread::uniform, Spread::few_values, Spread::rare_special})
    CHECK(run({.size = period == 1 ? 3900U : 12'000U, .spread = spread}).silences == 1);
}

TEST_CASE("Buckets that a blind sample leaves too large are merged") {
  const Gpu gpu;
  const auto [types, path] = GENERATE(table<SortTypes, SortPath>(
      {{u64_pairs, SortPath::atomic_sweep}, {{{2, Kind::floating}, 8}, SortPath::portable}}));
  Trials run(gpu, types, path, {.blind_sample = true});
  for (const Form form : {Form::in_place, Form::copy}) {
    // Their pieces take one round of merging, and more.
    for (const std::uint32_t passes : {1U, 3U})
      CHECK(run({.size = run.size_for(passes), .spread = Spread::repeats, .form = form}).oversize_buckets > 0);
    CHECK(run({.size = 8000, .form = form, .row_length = 2000}).oversize_buckets >= 4);
  }
}

TEST_CASE("Atomics that serve lanes out of order are caught, and the tile is ranked again") {
  const Gpu gpu;
  // Floats that are equal may differ in their bits, so their order shows without values too.
  const SortTypes types = GENERATE(u32_pairs, SortTypes{{4, Kind::floating}, 0});
  SortTuning tuning = small_tuning(gpu.device, SortPath::atomic_sweep);
  tuning.sweep_up_to = 2000;
  Trials run(gpu, types, tuning, {.lane_order = true});
  for (const Spread spread :
       {Spread::uniform, Spread::few_values, Spread::zipf, Spread::special, Spread::rare_special}) {
    for (const std::size_t size : {2000U, 2001U}) run({.size = size, .spread = spread});
  }
  CHECK(run.total.sweeps > 0);
  CHECK(run.total.even_tiles > 0);
  CHECK(run.total.splitter_tiles > 0);
}

TEST_CASE("The fault in the atomics' order shows where no order is needed") {
  const Gpu gpu;
  const SortKernels kernels(gpu.device, {{2, Kind::signed_integer}, 0},
                            small_tuning(gpu.device, SortPath::atomic_sweep), {.lane_order = true});
  std::vector<std::int16_t> input(1000);
  for (std::size_t i = 0; i < input.size(); ++i) input[i] = static_cast<std::int16_t>(i % 100 * 256 + i / 500);
  const Buffer<std::int16_t> keys = gpu.queue.upload(input);
  const Buffer<std::byte> scratch(gpu.device, scratch_for(kernels, {input.size()}));
  gpu.queue.submit([&](Commands& cmd) {
    const Span<std::byte> bytes = keys.as<std::byte>();
    detail::record_sort(kernels, cmd, {{bytes}, {bytes}}, nullptr, {.scratch = scratch});
  });
  // The scratch starts with what the first sweep left, in which the second lane has overtaken the first.
  CHECK(gpu.queue.download(scratch.subspan(0, 4).as<std::int16_t>()).front() == input[1]);
  std::sort(input.begin(), input.end());
  CHECK(gpu.queue.download(keys) == input);
}

TEST_CASE("Spans beyond 2 GiB, 2^31 keys and large plans take kernels of their own, which sort") {
  using namespace detail::sort_layout;
  const Gpu gpu;
  const SortKernels usual(gpu.device, u64_pairs, small_tuning(gpu.device, SortPath::atomic_sweep));
  CHECK(usual.reach_for(1U << 28U, 1U << 31U) == reach_near);
  CHECK(usual.reach_for((1U << 28U) + 1, 0) == reach_far);
  CHECK(usual.reach_for(INT32_MAX, 0) == reach_far);
  CHECK(usual.reach_for(1U << 31U, 0) == reach_huge);
  CHECK(usual.reach_for(1000, (1U << 31U) + 1) == reach_huge);
  const detail::SortPlan tiny_tiles(usual, {UINT32_MAX}, 64, true, false);
  CHECK(refuses([&] { tiny_tiles.check_reach(); }, ErrorKind::unsupported, {"larger tiles", "17179869184"}));

  // The huge ones also have all the code of the far ones.
  Trials run(gpu, u32_pairs, SortPath::atomic_sweep, {.reach_limit = 100});
  for (const Form form : forms) {
    CHECK(run({.size = run.size_for(3), .spread = Spread::zipf, .form = form}).passes == 3);
    CHECK(run({.size = 1000, .form = form, .end_bit = 8}).sweeps == 1);
    CHECK(run({.size = 2 * run.tile() - 5, .form = form}).merges == 1);
  }
  run.offsets(4);
  CHECK(run.total.packed_segments > 0);
  using enum detail::SortKernel;
  for (const auto kernel : {merge, histogram, sweep, split, partition, windows, finish, small_segments}) {
    CHECK(run.kernels().with_reach(reach_huge).is_compiled(kernel));
    CHECK(!run.kernels().is_compiled(kernel));
  }
}

TEST_CASE("Narrow keys sort on a device that stores only whole words") {
  FakeDriver fake(FakeDevice{.features = [](VkPhysicalDeviceFeatures2& all) {
    if (auto* v12 = find_in_chain<VkPhysicalDeviceVulkan12Features>(
            all.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES))
      v12->storageBuffer8BitAccess = VK_FALSE;
    if (auto* alone = find_in_chain<VkPhysicalDevice8BitStorageFeatures>(
            all.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_8BIT_STORAGE_FEATURES))
      alone->storageBuffer8BitAccess = VK_FALSE;
  }});
  const Gpu gpu(fake);
  REQUIRE(!gpu.device.has(Feature::storage_8bit));
  Trials run(gpu, {{2, Kind::unsigned_integer}, 0}, SortPath::ballot_sweep);
  run.spreads({101, 1001});
  run.offsets(8);
  CHECK(run.total.sweeps > 0);
  CHECK(run.total.passes > 0);
}

TEST_CASE("A tuning that names the wrong subgroup size still sorts") {
  const Gpu gpu;
  SortTuning tuning = small_tuning(gpu.device, SortPath::ballot_sweep);
  // Where the device has a range of sizes, the smallest can be had and is simply used.
  const DeviceInfo& info = gpu.device.info();
  tuning.lanes = info.smallest_subgroup_size / (info.smallest_subgroup_size == info.largest_subgroup_size ? 2 : 1);
  Trials run(gpu, u32_pairs, tuning);
  CHECK(run({.size = 1000, .spread = Spread::few_values, .end_bit = 16}).sweeps == 2);
}

TEST_CASE("The extremes of the released tunings sort") {
  const Gpu gpu;
  SortTuning tuning = small_tuning(gpu.device, SortPath::portable);
  SECTION("the smallest tiles and numbers") {
    tuning = {.path = SortPath::portable,
              .lanes = 2,
              .pass = {16, 1},
              .short_pass = {16, 1},
              .short_pass_below = 0,
              .pass_groups = 1,
              .most_tiles = 0,
              .look_ahead = 1,
              .patience = 0,
              .tickets = false,
              .histogram = {16, 1},
              .histogram_copies = 1,
              .histogram_groups = 1,
              .small_local = {16, 2},
              .local = {16, 2},
              .large_local = {16, 2},
              .short_segment = 1,
              .merge_up_to = 0,
              .finish_from = 0};
  }
  SECTION("more threads than buckets, and one row") {
    tuning.lanes = 256;
    tuning.pass = tuning.short_pass = tuning.large_local = {512, 1};
    tuning.histogram = tuning.small_local = tuning.local = {256, 1};
  }
  Trials run(gpu, u32_pairs, tuning);
  for (const Spread spread : {Spread::uniform, Spread::zipf, Spread::blobs})
    CHECK(run({.size = 1500, .spread = spread}).passes > 0);
}

TEST_CASE("The largest numbers that a released tuning can hold sort") {
  const Gpu gpu;
  SortTuning tuning = sweeping_tuning(gpu.device, SortPath::ballot_sweep);
  tuning.short_pass_below = tuning.pass_groups = tuning.most_tiles = UINT32_MAX;
  tuning.histogram_groups = tuning.finish_from = UINT32_MAX;
  tuning.look_ahead = 15;
  tuning.short_segment = 32;
  Trials run(gpu, {{2, Kind::unsigned_integer}, 0}, tuning);
  CHECK(run({.size = 5000}).sweeps == 2);
}

TEST_CASE("The barriers of a sort order every access, in direct and indirect dispatches") {
  FakeDriver fake;
  const Gpu gpu(fake);
  Trials run(gpu, u32_pairs, SortPath::atomic_sweep);
  for (const std::size_t size : {100UL, 200UL, run.size_for(1), run.size_for(3)}) {
    for (const Form form : forms)
      run({.size = size, .form = form, .device_count = UINT32_MAX, .own_scratch = form == Form::copy, .replays = 1});
  }
  run({.size = 3000, .end_bit = 8});
  run({.size = 3000, .form = Form::argsort, .end_bit = 16});
  run.segments(3, 3000);
  CHECK(fake.calls("vkCmdDispatchIndirect") > 0);
  Trials bare(gpu, {{4, Kind::signed_integer}, 0}, sweeping_tuning(gpu.device, SortPath::atomic_sweep));
  CHECK(bare({.size = 5000}).bare_windows > 0);
}

}  // namespace
