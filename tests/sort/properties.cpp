// Seeded random sorts against std::stable_sort. A test of a path also checks that the path was taken.
#include <algorithm>
#include <random>

#include <catch2/catch_test_macros.hpp>
#include <catch2/generators/catch_generators.hpp>

#include "sort/trial.hpp"
#include "support/gpu.hpp"

namespace {

using namespace scoria;
using namespace scoria::test;
using detail::SortFaults;
using detail::SortKernels;
using Kind = SortTypes::Kind;

constexpr SortTypes u32_keys{4, Kind::unsigned_integer, 0};
constexpr SortTypes u32_pairs{4, Kind::unsigned_integer, 4};
constexpr SortTypes u64_pairs{8, Kind::unsigned_integer, 4};

/// Trials with one set of kernels.
class Trials {
 public:
  Trials(const Gpu& gpu, const SortTypes& types, const SortTuning& tuning, SortFaults faults = {})
      : queue_(gpu.queue),
        kernels_(gpu.device, types, tuning, faults),
        random_(types.key_bytes * 10000 + types.value_bytes * 10 + static_cast<std::uint64_t>(tuning.path)) {}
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

  [[nodiscard]] std::uint32_t tile() const { return kernels_.tuning().local.keys(); }
  [[nodiscard]] Trial draw(std::size_t size) { return draw_trial(kernels_.types(), size, random_); }

  void boundaries(std::size_t largest) {
    for (const std::size_t size : boundary_sizes(kernels_, largest)) (*this)(draw(size));
  }

  /// Each spread as it is, and with random options.
  void spreads(std::initializer_list<std::size_t> sizes) {
    for (int spread = 0; spread < spread_count; ++spread) {
      for (const std::size_t size : sizes) {
        Trial drawn = draw(size);
        drawn.spread = static_cast<Spread>(spread);
        (*this)(drawn);
        (*this)({.size = size, .spread = drawn.spread});
      }
    }
  }

  void segments(int trials, std::size_t size) {
    for (int i = 0; i < trials; ++i) {
      const auto longest = static_cast<std::uint32_t>(i % 3 == 0 ? size : i % 3 == 1 ? 2 * tile() : 20);
      (*this)(draw_segments(kernels_.types(), size, longest, random_));
    }
  }

  /// Spreads within a workgroup and through one to three passes.
  void passes() { spreads({tile() - 27, size_for(1), size_for(3)}); }

  void everything() {
    boundaries(size_for(3));
    passes();
    segments(12, 2 * size_for(3));
  }

  Course total;

 private:
  Queue queue_;
  SortKernels kernels_;
  std::mt19937_64 random_;
};

void check_every_turn_was_taken(const Course& total) {
  CHECK(total.merges > 0);
  CHECK(total.even_tiles > 0);
  CHECK(total.splitter_tiles > 0);
  CHECK(total.moved_tiles > 0);
  CHECK(total.sorted_windows > 0);
  CHECK(total.moved_windows > 0);
  CHECK(total.packed_segments > 0);
  CHECK(total.lone_segments > 0);
}

TEST_CASE("Each path sorts pairs stably at every boundary", "[subgroups]") {
  const SortPath path = GENERATE(SortPath::atomic_sweep, SortPath::ballot_sweep, SortPath::portable);
  const Gpu gpu;
  Trials run(gpu, u32_pairs, path);
  run.everything();
  check_every_turn_was_taken(run.total);
  CHECK((run.total.batched_steps > 0) == (path == SortPath::atomic_sweep));
}

TEST_CASE("Every type of key and size of value sorts") {
  const auto [types, path] = GENERATE(table<SortTypes, SortPath>({
      {u32_keys, SortPath::atomic_sweep},
      {{4, Kind::floating, 0}, SortPath::atomic_sweep},
      {{4, Kind::signed_integer, 12}, SortPath::ballot_sweep},
      {u64_pairs, SortPath::atomic_sweep},
      {{8, Kind::signed_integer, 0}, SortPath::portable},
      {{8, Kind::floating, 8}, SortPath::atomic_sweep},
      {{2, Kind::floating, 4}, SortPath::atomic_sweep},
      {{2, Kind::signed_integer, 0}, SortPath::portable},
      {{1, Kind::unsigned_integer, 4}, SortPath::ballot_sweep},
      {{1, Kind::signed_integer, 0}, SortPath::portable},
  }));
  const Gpu gpu;
  if (types.key_bytes == 1) {
    // Only their segments take more than two passes.
    Trials run(gpu, types, path);
    run.boundaries(5000);
    run.spreads({101, 3001});
    run.segments(12, 5000);
    CHECK(run.total.moved_tiles > 0);
    CHECK(run.total.packed_segments > 0);
  } else {
    Trials run(gpu, types, path);
    run.everything();
    check_every_turn_was_taken(run.total);
  }
}

TEST_CASE("Values of 1 KiB sort") {
  const Gpu gpu;
  Trials run(gpu, {4, Kind::unsigned_integer, 1024}, SortPath::ballot_sweep);
  for (const Form form : {Form::in_place, Form::copy}) {
    run({.size = run.tile() - 1, .spread = Spread::few_values, .form = form});
    CHECK(run({.size = run.size_for(2), .spread = Spread::zipf, .form = form}).passes == 2);
  }
}

TEST_CASE("The passes follow the keys") {
  const Gpu gpu;
  Trials run(gpu, u32_pairs, SortPath::ballot_sweep);
  const std::size_t size = run.size_for(3);
  for (const Form form : {Form::in_place, Form::copy, Form::argsort}) {
    CAPTURE(form);
    for (const std::uint32_t passes : {1U, 2U, 3U, 4U}) {
      const Course uniform = run({.size = run.size_for(passes), .form = form});
      CHECK(uniform.passes == passes);
      CHECK(uniform.even_tiles > uniform.splitter_tiles);
      // A count on the device takes only the passes that it needs.
      const auto count = static_cast<std::uint32_t>(run.size_for(passes));
      CHECK(run({.size = run.size_for(4), .form = form, .device_count = count}).passes == passes);
    }
    CHECK(run({.size = size, .spread = Spread::blobs, .form = form}).splitter_tiles > 0);

    // A frequent key gets a bucket to itself, which is only moved from then on.
    CHECK(run({.size = size, .spread = Spread::special, .form = form}).moved_windows > 0);

    for (const Trial& in_order : {Trial{size, Spread::sorted, form}, Trial{size, Spread::equal, form},
                                  Trial{size, Spread::reversed, form, Order::descending}}) {
      const Course course = run(in_order);
      CHECK(course.passes + course.sorted_windows == 0);
      CHECK((course.moved_windows == 0) == (form == Form::in_place));
    }

    for (const std::uint32_t bits : {1U, 5U, 8U}) {
      const Course few_bits = run({.size = size, .form = form, .begin_bit = 13, .end_bit = 13 + bits});
      CHECK(few_bits.passes == 1);
      CHECK(few_bits.sorted_windows + few_bits.moved_windows == 0);
      run({.size = size, .spread = Spread::equal, .form = form, .end_bit = bits});
    }
    for (const std::uint32_t bits : {0U, 9U, 12U, 16U, 17U})
      run({.size = size, .form = form, .begin_bit = 7, .end_bit = 7 + bits});
    for (const std::uint32_t count : {0U, 1U, 2U, UINT32_MAX}) run({.size = size, .form = form, .device_count = count});
    run({.size = size, .form = form, .device_count = UINT32_MAX, .replays = 12});
  }
  // The check of the order must find the one pair, wherever it is.
  for (int i = 0; i < 300; ++i) CHECK(run({.size = run.size_for(1), .spread = Spread::one_swap}).passes == 1);
}

TEST_CASE("Segments take the way that suits their length") {
  const Gpu gpu;
  Trials run(gpu, u32_pairs, SortPath::atomic_sweep);
  const auto longest = static_cast<std::uint32_t>(run.size_for(3));
  const std::uint32_t tile = run.tile();
  for (const Form form : {Form::in_place, Form::copy, Form::argsort}) {
    CAPTURE(form);
    const auto rows = [&](std::uint32_t length, std::size_t count) {
      return run({.size = length * count, .spread = Spread::repeats, .form = form, .row_length = length});
    };
    rows(1, 500);
    CHECK(rows(3, 500).packed_segments > 490);
    CHECK(rows(tile / 2, 9).lone_segments == 9);
    CHECK(rows(tile, 9) == Course{.sorted_windows = 9});
    CHECK(rows(tile + 1, 9).passes == 1);
    CHECK(rows(longest, 3).passes == 3);
    for (std::uint32_t length = 2; length <= tile / 2 + 1; length += 1 + length / 16) rows(length, 11);

    // Empty segments by the hundred, then one of every way, and elements outside at both ends.
    std::vector<std::uint32_t> offsets(700, 5);
    for (const std::uint32_t length : {1U, longest, 2U, 0U, tile, 7U, tile / 2, 3 * tile, 1U, 9 * tile, 0U, 0U})
      offsets.push_back(offsets.back() + length);
    const std::size_t size = offsets.back() + 9;
    CHECK(run({.size = size, .form = form, .offsets = offsets}).passes == 3);
    run({.size = size, .form = form, .device_count = longest / 2, .offsets = offsets, .replays = 12});
    run({.size = size, .form = form, .end_bit = 0, .offsets = offsets});
    run({.size = size, .form = form, .begin_bit = 3, .end_bit = 9, .offsets = offsets});
    run({.size = size, .form = form, .offsets = {7}});
    run({.size = size, .form = form, .offsets = {7, UINT32_MAX - 1, UINT32_MAX}});
  }
}

TEST_CASE("Offsets that fall touch nothing outside the spans") {
  const Gpu gpu;
  Trials run(gpu, u32_pairs, SortPath::atomic_sweep);
  std::mt19937_64 random(1);
  for (int i = 0; i < 30; ++i) {
    Trial trial = run.draw(3000);
    trial.device_count.reset();
    trial.offsets.resize(2 + (random() % 2000 >> (i % 8)));
    for (std::uint32_t& offset : trial.offsets) offset = static_cast<std::uint32_t>(random() % 3000);
    // Each of these claims the span many times over, or once but for a single fall.
    if (i % 2 == 0) std::sort(trial.offsets.begin(), trial.offsets.end());
    trial.offsets[random() % (trial.offsets.size() - 1)] = i % 3 == 0 ? UINT32_MAX : 3000;
    CHECK(run(trial) == Course{});
  }
}

TEST_CASE("Runs are merged in one, two and three rounds") {
  const Gpu gpu;
  SortTuning tuning = small_tuning(gpu.device, SortPath::atomic_sweep);
  tuning.merge_up_to = UINT32_MAX;
  Trials run(gpu, u64_pairs, tuning);
  for (std::uint32_t rounds = 1, size = run.tile(); rounds <= 3; ++rounds, size *= 8) {
    for (const Form form : {Form::in_place, Form::copy, Form::argsort}) {
      run({.size = size, .spread = Spread::few_values, .form = form});
      const Trial trial{.size = size + 1, .spread = Spread::zipf, .form = form, .device_count = size + 1, .replays = 4};
      CHECK(run(trial).merges == rounds);
    }
  }
}

TEST_CASE("Tiles with all 256 buckets sort") {
  const Gpu gpu;
  SortTuning tuning = small_tuning(gpu.device, SortPath::atomic_sweep);
  tuning.pass = tuning.short_pass = {256, 4};
  tuning.local = tuning.large_local = {512, 8};
  tuning.merge_up_to = 0;
  tuning.pass_groups = 64;
  Trials run(gpu, u32_pairs, tuning);
  for (const Spread spread : {Spread::uniform, Spread::and_of_three, Spread::zipf, Spread::groups, Spread::blobs})
    CHECK(run({.size = 200'003, .spread = spread}).passes == 1);
  CHECK(run({.size = run.size_for(2), .spread = Spread::and_of_three}).passes == 2);
  CHECK(run.total.even_tiles > 0);
  CHECK(run.total.splitter_tiles > 0);
}

TEST_CASE("The device's own tuning sorts at every boundary") {
  const Gpu gpu;
  const SortTypes types = GENERATE(SortTypes{4, Kind::floating, 0}, u64_pairs);
  Trials run(gpu, types, sort_tuning(gpu.device, types.key_bytes, types.value_bytes));
  run.boundaries(run.size_for(1));
  // Keys that crowd into a few of a tile's bins take other networks.
  run.spreads({run.tile() - 3});
  for (const Spread spread : {Spread::blobs, Spread::groups, Spread::rare_special})
    CHECK(run({.size = run.size_for(1), .spread = spread}).passes > 0);
}

TEST_CASE("The settings of NVIDIA's rows sort") {
  const Gpu gpu;
  const SortTypes types = GENERATE(u32_keys, SortTypes{4, Kind::floating, 4});
  SortTuning tuning = small_tuning(gpu.device, SortPath::atomic_sweep);
  tuning.large_local = {2 * tuning.local.threads, tuning.local.rows};
  tuning.short_pass.rows = 2;
  tuning.short_pass_below = 24 * tuning.local.keys();
  tuning.tickets = false;
  Trials run(gpu, types, tuning);
  run.boundaries(run.size_for(3));
  run.spreads({run.size_for(1), std::size_t{tuning.short_pass_below} + 77});
  run.segments(9, tuning.short_pass_below);
  CHECK(run.total.short_passes > 0);
  CHECK(run.total.short_passes < run.total.passes);
  CHECK(run.total.large_windows > 0);
  CHECK(run.total.large_windows < run.total.sorted_windows);
}

TEST_CASE("Buckets that a blind sample leaves too large are merged", "[subgroups]") {
  const Gpu gpu;
  Trials run(gpu, u32_pairs, SortPath::ballot_sweep, {.blind_sample = true});
  for (const Form form : {Form::in_place, Form::copy, Form::argsort}) {
    // Their pieces take one round of merging, and more.
    for (const std::uint32_t passes : {1U, 3U, 4U})
      CHECK(run({.size = run.size_for(passes), .spread = Spread::repeats, .form = form}).oversize_buckets > 0);
    CHECK(run({.size = 8000, .form = form, .row_length = 2000}).oversize_buckets >= 4);
  }
  run.spreads({run.size_for(2)});
}

TEST_CASE("Oversize buckets of narrow and wide keys are merged") {
  const Gpu gpu;
  const SortTypes types = GENERATE(SortTypes{2, Kind::floating, 4}, SortTypes{8, Kind::floating, 8});
  Trials run(gpu, types, SortPath::atomic_sweep, {.blind_sample = true});
  run.spreads({run.size_for(3)});
  CHECK(run.total.oversize_buckets >= spread_count);
}

TEST_CASE("Atomics that serve lanes out of order are caught, and the tile is ranked again", "[subgroups]") {
  const SortTypes types = GENERATE(u32_pairs, u32_keys);
  const Gpu gpu;
  Trials run(gpu, types, SortPath::atomic_sweep, {.lane_order = true});
  run.spreads({run.size_for(1), run.size_for(3)});
  CHECK(run.total.even_tiles > 0);
  CHECK(run.total.splitter_tiles > 0);
}

TEST_CASE("Floats that are equal but differ in their bits keep their order among atomics that do not") {
  const Gpu gpu;
  Trials run(gpu, {4, Kind::floating, 0}, SortPath::atomic_sweep, {.lane_order = true});
  for (int i = 0; i < 10; ++i) {
    for (const Spread spread : {Spread::special, Spread::rare_special})
      CHECK(run({.size = run.size_for(3), .spread = spread}).passes > 0);
  }
}

TEST_CASE("The kernels for spans beyond 2 GiB sort") {
  const Gpu gpu;
  const SortKernels usual(gpu.device, u64_pairs, small_tuning(gpu.device, SortPath::atomic_sweep));
  CHECK(&usual.for_count(1U << 28U) == &usual);
  CHECK(&usual.for_count((1U << 28U) + 1) != &usual);
  Trials run(gpu, u64_pairs, SortPath::atomic_sweep, {.long_spans = true});
  run.spreads({run.size_for(3)});
  CHECK(run.total.sorted_windows > 0);
}

TEST_CASE("Narrow keys sort on a device that stores only whole words") {
  FakeDriver fake(FakeDevice{.features = [](VkPhysicalDeviceFeatures2& all) {
    if (auto* v12 = find_in_chain<VkPhysicalDeviceVulkan12Features>(
            all.pNext, VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES))
      v12->storageBuffer8BitAccess = VK_FALSE;
  }});
  const Gpu gpu(fake);
  REQUIRE(!gpu.device.has(Feature::storage_8bit));
  Trials run(gpu, {2, Kind::unsigned_integer, 0}, SortPath::ballot_sweep);
  run.everything();
}

TEST_CASE("A tuning that names the wrong subgroup size still sorts") {
  const Gpu gpu;
  SortTuning tuning = small_tuning(gpu.device, SortPath::ballot_sweep);
  // Where the device has a range of sizes, the smallest can be had and is simply used.
  const DeviceInfo& info = gpu.device.info();
  tuning.lanes = info.smallest_subgroup_size / (info.smallest_subgroup_size == info.largest_subgroup_size ? 2 : 1);
  Trials run(gpu, u32_pairs, tuning);
  CHECK(run({.size = run.size_for(2), .spread = Spread::zipf}).passes == 2);
}

TEST_CASE("The extremes of the released tunings sort") {
  const Gpu gpu;
  SortTuning tuning = small_tuning(gpu.device, SortPath::portable);
  std::size_t largest = 5000;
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
  SECTION("the largest numbers") {
    tuning.short_pass_below = tuning.pass_groups = tuning.most_tiles = tuning.patience = UINT32_MAX;
    tuning.histogram_groups = tuning.finish_from = UINT32_MAX;
    tuning.look_ahead = 15;
    tuning.histogram_copies = tuning.short_segment = 32;
  }
  SECTION("more threads than buckets, and one row") {
    tuning.lanes = 256;
    tuning.pass = tuning.short_pass = tuning.large_local = {512, 1};
    tuning.histogram = tuning.small_local = tuning.local = {256, 1};
  }
  SECTION("a pass of many rows beside local tiles far apart") {
    tuning.lanes = 16;
    tuning.pass = tuning.short_pass = {16, 11};
    tuning.small_local = tuning.local = {32, 1};
    tuning.large_local = {128, 4};
    tuning.pass_groups = 64;
    largest = 1'100'000;
  }
  Trials run(gpu, u32_pairs, tuning);
  run.spreads({31, 1500});
  run.segments(6, 3000);
  CHECK(run({.size = largest}).passes > 0);
}

TEST_CASE("The barriers of a sort order every access, in direct and indirect dispatches") {
  FakeDriver fake;
  const Gpu gpu(fake);
  const SortPath path = GENERATE(SortPath::atomic_sweep, SortPath::portable);
  Trials run(gpu, u32_pairs, path);
  for (const std::size_t size : {100UL, 200UL, run.size_for(1), run.size_for(3)}) {
    for (const Form form : {Form::in_place, Form::copy, Form::argsort})
      run({.size = size, .form = form, .device_count = UINT32_MAX, .own_scratch = form == Form::copy, .replays = 1});
  }
  run({.size = 3000, .end_bit = 8});
  run.segments(3, 3000);
  CHECK((fake.calls("vkCmdDispatchIndirect") > 0) == (path == SortPath::atomic_sweep));
}

}  // namespace
